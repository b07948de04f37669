"""One-line slips, made in the text of right answers, and how often the checker finds their line."""

import random
import re
import time
from collections import Counter

from corpus import run_cell

import bpcore

SLIPS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" \* ", " + "),
    (r" \* ", " / "),
    (r" / ", " * "),
    (r" @ ", " * "),
    (r" [-+]= ", " = "),
    (r"\.T\b", ""),
    (r"\(-", "("),
    (r" \*\* ?2", " * 2"),
    (r"\b2(\.0)? \* ", ""),
    (r" \* \(1(\.0)? - [\w\[\] +-]+\)", ""),  # a factor or a term is forgotten
    (r" [*/+] [\w.]+(\[[^\]]*\])*(\([\w.]*\))?(?![\w.(\[])", ""),
    (r"\[i\]", "[j]"),
    (r"\[j\]", "[i]"),
    (r"\[(\w+) [-+] 1\]", r"[\1]"),
    (r"\[-1\]", "[0]"),
    (r"\[[ijk]\]", "[0]"),
    (r"range\((?=[\w()]+\))", "range(1, "),
    (r"\bsum\b", "mean"),
    (r"\b(sigmoid|np\.sqrt|math\.sqrt)(?=\()", ""),
]


def slips_in(source, rng):
    """(source with a slip, the changed line) for every slip that fits, and some wrong variables."""
    lines = source.splitlines()
    variables = sorted(set(re.findall(r"(?m)^ +(\w+) = ", source)))
    for number, line in enumerate(lines):
        if not line.startswith(" ") or line.lstrip().startswith(("#", '"', "def ")):
            continue
        code = line.partition("#")[0]
        changes = [(m, m.expand(new)) for old, new in SLIPS for m in re.finditer(old, code)]
        used = [m for m in re.finditer(r"\b\w+\b(?! =)", code) if m[0] in variables]
        changes += [(m, rng.choice(variables)) for m in rng.sample(used, min(1, len(used)))]
        for match, new in changes:
            changed = line[: match.start()] + new + line[match.end() :]
            yield "\n".join([*lines[:number], changed, *lines[number + 1 :]]), changed.strip()


def measure(answers, per_answer, seed=0):
    """Counts of "found", "no line" and "wrong line", and the seconds that each check took."""
    rng, counts, seconds, misses = random.Random(seed), Counter(), [], []
    for name, right in answers:
        slips = list(slips_in(right, rng))
        for source, line in rng.sample(slips, min(per_answer, len(slips))):
            try:
                function = run_cell(source)[name]
            except SyntaxError:
                continue
            started = time.perf_counter()
            report = bpcore.check(function)
            if not report.passed:
                seconds.append(time.perf_counter() - started)
                found = "found" if line in report.lines else "wrong line"
                counts[found if report.lines else "no line"] += 1
                counts["one line"] += report.lines == [line]
                misses += [(name, line, report.lines)] if line not in report.lines else []
    return counts, seconds, misses
