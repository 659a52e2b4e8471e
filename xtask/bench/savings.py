"""The time that choosing arms saves against running them all, with live models."""

from pathlib import Path

from runs import header, medians, news, row, save, translate

ARMS = ["t5-small", "t5-base", "flan-t5-small"]
POLICIES = ["all", "smartgen --k 2", "smartgen", "smartgen++", "dqn"]


def report(folder: Path) -> None:
    text, arms = save(folder, news("en", 50)), " ".join(f"--arm {arm}" for arm in ARMS)

    def seconds(policy: str) -> float:
        steps = translate(text, f"{arms} --policy {policy}").steps
        return sum(steps.values()) - steps["load"]

    times = medians(lambda: map(seconds, POLICIES))
    header("Policy", "Seconds for 50 lines", "Saved against all")
    for policy, time in zip(POLICIES, times, strict=True):
        row(policy, f"{time:.1f}", f"{1 - time / times[0]:.0%}")
