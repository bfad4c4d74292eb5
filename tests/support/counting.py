"""Counts made by listing the things counted. No formula appears here."""

from itertools import accumulate, combinations, combinations_with_replacement, pairwise, permutations, product


def how_many(things):
    return sum(1 for _ in things)


def tuples_with_sum(total, length, low, high):
    return how_many(each for each in product(range(low, high + 1), repeat=length) if sum(each) == total)


def subsets(n):
    return [{place for place in range(n) if mask >> place & 1} for mask in range(1 << n)]


def routes(a, b):
    """Each route as the points that it visits."""
    walks = (list(accumulate(steps)) for steps in product([1, 1j], repeat=a + b))
    return [walk for walk in walks if walk[-1] == complex(a, b)]


def apart(places):
    return all(later - earlier > 1 for earlier, later in pairwise(sorted(places)))


def rings(n):
    return len({frozenset(pairwise([*order, order[0]])) for order in permutations(range(n))})


def pairings(people):
    if not people:
        return [[]]
    first, *others = people
    return [[(first, mate), *rest] for mate in others for rest in pairings([p for p in others if p != mate])]


def in_neither(n, a, b, c, ab, ac, bc, abc):
    """Builds the three sets, member by member, until they have the sizes given."""
    people = []
    for clubs, wanted in {"abc": abc, "ab": ab, "ac": ac, "bc": bc, "a": a, "b": b, "c": c, "": n}.items():
        while how_many(person for person in people if set(clubs) <= person) < wanted:
            people.append(set(clubs))
        assert how_many(person for person in people if set(clubs) <= person) == wanted, "no such sets exist"
    return people.count(set())


def payments(n, a, b, c):
    amounts = product(range(0, n + 1, a), range(0, n + 1, b), range(0, n + 1, c))
    return how_many(each for each in amounts if sum(each) == n)


def is_block(places):
    return max(places) - min(places) + 1 == len(places)


def schedules(waiting):
    """Task 2i + 1 must wait for task 2i. Negative tasks are free."""
    ready = [task for task in waiting if task < 0 or task % 2 == 0 or task - 1 not in waiting]
    return sum(schedules(waiting - {task}) for task in ready) if waiting else 1


BY_LISTING = {
    "sequences": lambda n, k: how_many(product(range(n), repeat=k)),
    "permutations": lambda n: how_many(permutations(range(n))),
    "partial-permutations": lambda n, k: how_many(permutations(range(n), k)),
    "multiset-permutations": lambda counts: how_many(
        row
        for row in product(range(len(counts)), repeat=sum(counts))
        if all(row.count(kind) == count for kind, count in enumerate(counts))
    ),
    "circular-permutations": rings,
    "combinations": lambda n, k: how_many(each for each in subsets(n) if len(each) == k),
    "subsets": lambda n: len(subsets(n)),
    "two-teams": lambda n, j, k: how_many(
        jobs for jobs in product("jk-", repeat=n) if jobs.count("j") == j and jobs.count("k") == k
    ),
    "different-groups": lambda n, m, k: how_many(
        hand for hand in combinations(product(range(n), range(m)), k) if len({suit for suit, _ in hand}) == k
    ),
    "pairings": lambda n: len(pairings(range(2 * n))),
    "shares": lambda n, k: tuples_with_sum(n, k, 0, n),
    "nonempty-shares": lambda n, k: tuples_with_sum(n, k, 1, n),
    "multisets": lambda n, k: how_many(combinations_with_replacement(range(n), k)),
    "product-rule": lambda k, counts: how_many(product(*(range(counts[stage]) for stage in range(k)))),
    "sum-rule": lambda a, b, c, d, e: len([*product(range(a), range(b)), *product(range(c), range(d)), *range(e)]),
    "at-most": lambda n, k: how_many(each for each in subsets(n) if len(each) <= k),
    "two-sets": lambda a, b, both: len({*range(-a, 0), *range(-both, b - both)}),
    "three-sets": in_neither,
    "derangements": lambda n: how_many(
        order for order in permutations(range(n)) if all(place != each for place, each in enumerate(order))
    ),
    "surjections": lambda n, k: how_many(each for each in product(range(k), repeat=n) if len(set(each)) == k),
    "capped-shares": lambda n, k, cap: tuples_with_sum(n, k, 0, cap),
    "lattice-paths": lambda a, b: len(routes(a, b)),
    "blocked-paths": lambda a, b, x, y: how_many(route for route in routes(a, b) if complex(x, y) not in route),
    "catalan-queues": lambda n: how_many(
        queue for queue in product([1, -1], repeat=2 * n) if sum(queue) == 0 and min(accumulate(queue)) >= 0
    ),
    "coin-change": payments,
    "alternating": lambda n, k: how_many(
        row for row in permutations(range(-n, k)) if all((left < 0) != (right < 0) for left, right in pairwise(row))
    ),
    "non-adjacent-choices": lambda n, k: how_many(filter(apart, combinations(range(n), k))),
    "spaced-placements": lambda n, k: how_many(filter(apart, permutations(range(n), k))),
    "together": lambda n, k: how_many(places for places in permutations(range(n)) if is_block(places[:k])),
    "precedence": lambda k, m: schedules(frozenset(range(-m, 2 * k))),
}
