import itertools

from hypothesis import given
from hypothesis import strategies as st

from doudizhu.cards import counts

tallies = st.lists(st.integers(0, 4), min_size=15, max_size=15)


def pack(tally):
    return sum(int(count) * 16**rank for rank, count in enumerate(tally))


@given(tallies, tallies)
def test_arithmetic_matches_lists(ours, theirs):
    pairs = list(zip(ours, theirs, strict=True))
    assert counts.size(pack(ours)) == sum(ours)
    assert [counts.count_of(pack(ours), rank) for rank in range(15)] == ours
    assert counts.contains(pack(ours), pack(theirs)) == all(a >= b for a, b in pairs)
    assert counts.without(pack(ours), pack(theirs)) == pack(max(a - b, 0) for a, b in pairs)


@given(tallies.filter(any), st.integers(1, 4))
def test_n_of_a_kind(tally, n):
    present = [rank for rank, count in enumerate(tally) if count]
    assert counts.at_least(pack(tally), n) == pack(count >= n for count in tally)
    assert counts.exactly(pack(tally), n) == pack(count == n for count in tally)
    assert (counts.lowest(pack(tally)), counts.highest(pack(tally))) == (present[0], present[-1])


@given(st.lists(st.booleans(), min_size=15, max_size=15), st.integers(1, 12))
def test_runs(present, length):
    starts = [sum(present[rank : rank + length]) == length for rank in range(15)]
    members = [any(starts[max(rank - length + 1, 0) : rank + 1]) for rank in range(15)]
    assert counts.run_starts(pack(present), length) == pack(starts)
    assert counts.run_members(pack(present), length) == pack(members)


@given(
    st.lists(st.integers(0, 14), max_size=12).filter(lambda r: all(r.count(x) < 5 for x in r)),
    st.integers(1, 5),
)
def test_next_choice_visits_every_choice_once(ranks, n):
    pool, visited = sum(16**rank for rank in ranks), []
    choice = counts.lowest_cards(pool, n)
    while choice:
        visited.append(choice)
        choice = counts.next_choice(pool, choice)
    assert visited == sorted(
        {sum(16**rank for rank in c) for c in itertools.combinations(ranks, n)}
    )
