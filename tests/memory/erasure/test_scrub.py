from support.processes import output_of, python


def test_a_scrub_that_a_kill_cut_short_is_reported_and_finished_at_the_next_start(open_mind, home):
    mind = open_mind(embedder="none")
    mind.ask("My locker code is heron-5521")
    code = """
        import os, wakeful
        from wakeful.memory.erasure.scrub import Scrubber
        mind = wakeful.Mind(embedder="none")
        Scrubber.scrub = lambda *_: os._exit(0)
        mind.memory.erase("heron-5521")
    """

    def files_with_it():
        return [path.name for path in home.iterdir() if path.is_file() and b"heron" in path.read_bytes()]

    output_of(python(code))
    assert ([problem.part for problem in mind.db.check()], bool(files_with_it())) == (["erasure"], True)
    assert (open_mind(embedder="none").db.check(), files_with_it()) == ([], [])
