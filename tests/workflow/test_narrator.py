import logging
from threading import Event
from unittest.mock import Mock

from snakemake_interface_logger_plugins.common import LogEvent

from hotdice.workflow import narrator


def test_a_long_silence_is_broken_with_each_steps_last_word(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(narrator, "QUIET_SECONDS", -1)
    teller = narrator.Narrator()
    (tmp_path / "win.log").write_text("win greed 3: 20%\nwin greed 3: 45%\n")
    for job, rule in enumerate(["win", "solve"]):
        fields = {"jobid": job, "rule_name": rule, "wildcards": {"game": "pig"}}
        fields["log"] = [tmp_path / f"{rule}.log"]
        assert not teller.filter(logging.makeLogRecord({"event": LogEvent.JOB_INFO, **fields}))
    teller._break_silences(Mock(Event, wait=Mock(side_effect=[False, True])))
    assert capsys.readouterr().err.endswith("still running: win greed 3: 45%; solve pig\n")
