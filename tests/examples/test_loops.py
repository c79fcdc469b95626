from examples import bare_loop, esper_loop


def test_the_bare_loop_burns_the_ogre_down(capsys):
    bare_loop.main()
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith(" 1.00  ogre 300 -> ")
    assert lines[-2].endswith("->   0")
    assert lines[-1].startswith("The ogre fell")


def test_esper_fighters_walk_into_reach_before_they_hit(capsys):
    esper_loop.main()
    lines = capsys.readouterr().out.splitlines()
    assert 1 < float(lines[0].split()[0]) < 1.5
    assert any("ogre hits warrior" in line for line in lines)
    assert lines[-1].endswith("ogre dies")
