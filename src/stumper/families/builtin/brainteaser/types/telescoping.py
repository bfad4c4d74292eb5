"""Nearly every term cancels against another."""

from stumper.core.rng import Rng
from stumper.families.builtin.brainteaser.teaser import Cast, Size, Teaser, Told


def _hoard(rng: Rng, size: Size, cast: Cast) -> Told:
    things = rng.choice(["coins", "buttons", "shells", "counters"])
    multiple, pile, evenings = rng.between(1, 4), rng.between(2, 5), size(5, 10)
    start, after = multiple * pile * (pile + 1), pile + evenings
    return Told(
        f"{cast.name} has {start} {things} in a box, and a ritual. Every evening {cast.he} sorts them all into "
        f"equal piles, adds two new {things} to each pile, and sweeps them all back into the box. On the first "
        f"evening {cast.he} sorts them into piles of {pile}, on the second into piles of {pile + 1}, on the third "
        f"into piles of {pile + 2}, and so on. Somehow there are never any left over. How many {things} are in the "
        f"box after {evenings:,} evenings of this?",
        f"An evening with piles of k multiplies the hoard by (k + 2) / k, and k runs from {pile} to {after - 1:,}. "
        f"Each numerator cancels the denominator of two evenings later, which leaves only the first two "
        f"denominators and the last two numerators. The box holds {start} × {after:,} × {after + 1:,} / ({pile} × "
        f"{pile + 1})",
        multiple * after * (after + 1),
    )


def _cask(rng: Rng, size: Size, cast: Cast) -> Told:
    drink = rng.choice(["cider", "lemonade", "ginger beer", "grape juice"])
    multiple, first, last = rng.between(2, 9), rng.between(2, 4), size(7, 12)
    litres = multiple * first * (last + 1)
    return Told(
        f"For the harvest feast of {cast.place}, {cast.name} fills a vat with {litres:,} litres of {drink}. The "
        f"guests hold tickets numbered from {first} to {last:,}, one guest to each number. To find a guest's share, "
        f"{cast.name} multiplies the ticket's number by the next whole number above it, and divides the original "
        f"{litres:,} litres by the result. Every guest is served exactly that share, and nobody else has a drop. How "
        f"many litres are left in the vat?",
        f"Ticket k gets the fraction 1 / (k (k + 1)) of the vat, which is 1/k - 1/(k + 1). In the sum over all the "
        f"tickets everything cancels but 1/{first} - 1/{last + 1:,}. What is left is {litres:,} - {litres:,} / "
        f"{first} + {litres:,} / {last + 1:,}",
        litres - litres // first + litres // (last + 1),
    )


def _mirror(rng: Rng, size: Size, cast: Cast) -> Told:
    ahead, days = rng.between(2, 4), size(11, 26)
    received = [int(str(days + step)[::-1]) for step in range(1, ahead + 1)]
    paid = ahead * (ahead + 1) // 2
    return Told(
        f"The bank of {cast.place} likes to write numbers backwards, dropping any zeros that then come first: "
        f"58 becomes 85, and 340 becomes 43. {cast.name} signs a contract for every day from day 1 to day {days:,}. "
        f"Each day {cast.he} pays the bank as many crowns as the day's number written backwards. On the same day the "
        f"bank adds {ahead} to the day's number, writes the result backwards, and pays {cast.name} that many crowns. "
        f"Over the whole contract, how many more crowns does {cast.name} receive than {cast.he} pays?",
        f"What {cast.name} receives on any day is what {cast.he} pays {ahead} days later, so everything cancels but "
        f"the last {ahead} receipts and the first {ahead} payments. Those receipts are the numbers from {days + 1:,} "
        f"to {days + ahead:,} written backwards, and those payments come to {paid}. The gain is "
        f"{' + '.join(f'{amount:,}' for amount in received)} - {paid}",
        sum(received) - paid,
    )


TYPES = [
    Teaser("hoard", "telescoping", "Write each evening as a fraction to multiply by, and see what cancels.", _hoard),
    Teaser("cask", "telescoping", "Write each guest's part of the vat as a difference of two fractions.", _cask),
    Teaser("mirror", "telescoping", "Compare one day's receipt with a payment a few days later.", _mirror),
]
