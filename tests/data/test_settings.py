from pathlib import Path

import pytest

from data.errors import Problem
from data.settings import load_settings


def test_the_environment_wins_over_the_env_file_and_blank_is_unset(monkeypatch):
    Path(".env").write_text("GIFTGENIUS_MAX_STEPS=3\nGIFTGENIUS_MODEL=one\nOTHER=x\n", "utf-8-sig")
    monkeypatch.setenv("GIFTGENIUS_MODEL", "two")
    monkeypatch.setenv("OPENAI_API_KEY", "")
    settings = load_settings()
    assert (settings.max_steps, settings.model, settings.openai_api_key) == (3, "two", None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GIFTGENIUS_MAX_STEPS", "many"),
        ("GIFTGENIUS_MAX_STEPS", "0"),
        ("GIFTGENIUS_MAX_SECONDS", "inf"),
        ("GIFTGENIUS_MAX_TOKENS", "-1"),
        ("GIFTGENIUS_MAX_COST_USD", "NaN"),
        ("GIFTGENIUS_CHECKOUT", "barter"),
        ("GIFTGENIUS_MODEL", "m" * 201),
        ("GIFTGENIUS_HOME", "~nobody-at-all/gifts"),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("OPENAI_BASE_URL", "http://me:secret@localhost/v1"),
        ("OPENAI_API_KEY", "secret\nkey"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_setting_is_named_and_no_secret_is_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Problem, match=f"The setting {name} is not valid") as problem:
        load_settings()
    assert "secret" not in str(problem.value)


def test_an_env_file_in_another_encoding():
    Path(".env").write_text("GIFTGENIUS_MAX_STEPS=3", "utf-16")
    with pytest.raises(Problem, match="UTF-8"):
        load_settings()


def test_printing_the_settings_shows_no_secret(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " hunter2 ")
    monkeypatch.setenv("GIFTGENIUS_DATABASE_URL", "postgresql://me:hunter2@localhost/gifts")
    settings = load_settings()
    assert settings.openai_api_key.get_secret_value() == "hunter2"
    assert "hunter2" not in repr(settings) + settings.model_dump_json()
