"""verifiers finds a taskset only as a top-level module, so this one stands for `stumper.integrations.verifiers`."""

from stumper.integrations.verifiers import StumperEnv, StumperHarness, StumperTaskset

__all__ = ["StumperEnv", "StumperHarness", "StumperTaskset"]
