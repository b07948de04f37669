"""The line where a student's numbers first go wrong.

There are two witnesses. The trace shows the first number that no right computation meets, and a
repair proves that changing one line is enough. Where neither speaks, no line is named.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from types import FunctionType

from bpcore.checking import edits
from bpcore.checking.repairing import Repair, Search
from bpcore.checking.right_values import NumberSet, RightValues
from bpcore.checking.their_code import Line
from bpcore.checking.tracing import RESULT, Event, Trace
from bpcore.checking.watching import Watch, line_of, their_frames

MOST_LINES = 3


@dataclass
class Fault:
    lines: list[Line]
    right_before: list[str] = field(default_factory=list)  # their own names
    wrong: Event | None = None
    should_be: list[float] = field(default_factory=list)
    never_reached: tuple[str, int] | None = None  # if set, `should_be` is this milestone's
    repaired: bool = False


def texts_of(fault: Fault | None) -> list[str]:
    return [line.text for line in fault.lines] if fault else []


def locate(
    functions: list[FunctionType],
    run: Callable[[Watch], list[float]],
    is_right: Callable[[], bool],
    values: RightValues | None,
    deadline: float,
    innocent: Collection[str] = (),
) -> Fault | None:
    """`run` gives the numbers for a small failing case. `is_right` tries all cases.

    The functions named in `innocent` are not suspected.
    """
    trace = Trace()
    outcome = run(trace)
    fault = first_stray_number(trace, values, outcome) if values else None

    def suspected(lines: Iterable[Line]) -> list[Line]:
        return [line for line in dict.fromkeys(lines) if line.function not in innocent]

    stack = [line_of(*frame) for frame in their_frames(trace.error)] if trace.error else []
    # A missing entry or variable is usually the fault of the line that should have made it.
    if stack and not isinstance(trace.error, LookupError | UnboundLocalError):
        fault = Fault(stack[-1:])
    if fault:
        callers = fault.wrong.called_from if fault.wrong else stack
        fault.lines = suspected(fault.lines) or suspected(callers)[-1:]
    blamed = fault.lines if fault else []
    suspects = suspected(reversed(stack[-2:] + blamed))
    others = [line for line in suspected(reversed(trace.lines)) if line not in suspects]
    if suspects and suspects[0] in trace.lines:  # the nearer before the suspect, the likelier
        order = list(trace.lines)
        others.sort(key=lambda line: (order.index(suspects[0]) - order.index(line)) % len(order))

    if repairs := likeliest_repairs(Search(functions, is_right, deadline), suspects, others):
        fault = repaired(trace, repairs, run)
    elif not fault and len(trace.lines) == 1:
        fault = Fault(list(trace.lines))
    texts = texts_of(fault)  # empty where their source cannot be looked up
    return fault if 0 < len(texts) <= MOST_LINES and all(texts) else None


def likeliest_repairs(search: Search, suspects: list[Line], others: list[Line]) -> list[Repair]:
    """Small edits before large ones, and suspected lines before the rest."""
    near, far = suspects + others[:5], others[5:]
    for lines, kind in [
        (near, edits.other_operations),
        (suspects, edits.other_names),
        (near, edits.unused_terms),
        (suspects, edits.small_additions),
        (far, edits.other_operations),
        (others, edits.other_names),
        (far, edits.unused_terms),
        (others, edits.small_additions),
        (near + far, edits.forgotten_terms),
    ]:
        if repairs := search.repairs(lines, kind):
            return repairs
    return []


def repaired(trace: Trace, repairs: list[Repair], run: Callable[[Watch], list[float]]) -> Fault:
    """The first value that differs between their run and the repaired one."""
    repairs.sort(key=lambda repair: list(trace.lines).index(repair.line))
    lines, mended = [repair.line for repair in repairs], Trace()
    with repairs[0].applied():
        run(mended)
    for count, (theirs, right) in enumerate(zip(trace.events, mended.events, strict=False)):
        if (theirs.lines, theirs.name) != (right.lines, right.name):
            break
        if theirs.numbers != right.numbers:
            before = names_before(trace, count, lines)
            return Fault(lines, before, theirs, right.numbers, repaired=True)
    return Fault(lines, repaired=True)


def names_before(trace: Trace, count: int, lines: list[Line]) -> list[str]:
    """The variables that were finished before event number `count`."""
    names = [event.name for event in trace.events[:count] if not set(event.lines) & set(lines)]
    names = [name for name in names if name not in (RESULT, "self", trace.events[count].name)]
    latest_first = list(dict.fromkeys(name for name in reversed(names) if "(" not in name))
    return list(reversed(latest_first[:6]))


def ancestors(events: Iterable[Event]) -> set[Event]:
    """These events, and all whose numbers went into them."""
    found, waiting = set(), list(events)
    for event in waiting:
        if event not in found:
            found.add(event)
            waiting += event.sources
    return found


def suspects_around(
    stray: Event, trace: Trace, finished: NumberSet, possible: NumberSet
) -> list[Line]:
    """A right line gives a wrong number too, if it is given the wrong one or an unfinished one."""
    earlier = trace.events[: trace.events.index(stray)]
    has_worked = any(e.lines == stray.lines and possible.holds(e.numbers) for e in earlier)
    lines = list(stray.lines)
    if has_worked and stray.name == RESULT and stray.called_from:
        lines = stray.called_from
    elif has_worked or stray.name == RESULT:
        lines = stray.called_from[-1:] + lines
    waiting = [stray]
    for event in waiting:
        for source in sorted(event.sources, key=trace.events.index, reverse=True):
            if source not in waiting and not finished.holds(event.sources[source]):
                lines = list(dict.fromkeys(source.lines + lines))
                waiting.append(source)
    return lines


def first_stray_number(trace: Trace, values: RightValues, outcome: list[float]) -> Fault | None:
    finished, possible = values.sets()
    strays = [event for event in trace.events if not possible.holds(event.numbers)]
    # An unusual value is cleared once a right value follows from it.
    cleared = ancestors(e for e in trace.events if e.new - {0.0, 1.0} and e not in strays)
    # One that does not reach the outcome, such as a loss kept for printing, harms nothing.
    harmful = ancestors(trace.writers[number] for number in outcome if number in trace.writers)
    stray = next((e for e in strays if e in harmful and e not in cleared), None)
    if not stray:
        return None
    lines = suspects_around(stray, trace, finished, possible)
    fault = Fault(lines, names_before(trace, trace.events.index(stray), lines), stray)

    scales = [1.0, 2.0, 0.5, *(1 / factor for factor in values.factors if factor)]
    theirs = NumberSet([list(trace.seen)], scales)
    reached = [theirs.holds(numbers.ravel()) for _, _, numbers in values.milestones]
    after_last = max((i + 1 for i, is_reached in enumerate(reached) if is_reached), default=0)
    if after_last < len(reached):
        what, layer, numbers = values.milestones[after_last]
        is_output = layer == max(k for _, k, _ in values.milestones)
        fault.never_reached = what, -1 if is_output else layer
        fault.should_be = numbers.ravel().tolist()
    return fault
