from benchmarks.faults import fault_run


def test_a_few_kills_among_failing_servers_break_no_promise(tmp_path):
    happened, broken = fault_run(tmp_path, kills=3, seed=7)
    assert {promise: cases for promise, cases in broken.items() if cases} == {}
    assert happened["records"]["succeeded"] and happened["webhook requests"]
