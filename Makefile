# Each target sets up what it needs in .venv. Only the Python in .python-version is required.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

# Lets glibc keep the memory that a training step frees, so that the next step need not fault it in again.
export MALLOC_MMAP_THRESHOLD_ := 33554432
export MALLOC_TRIM_THRESHOLD_ := 2000000000

.PHONY: demo test lint all fast quick

demo: .venv/base-installed
	$(BIN)/spacy-domain-ner extract --pipeline hazop --text "回流泵P-101A机械密封泄漏，甲醇遇明火燃烧。"
	$(BIN)/spacy-domain-ner extract --pipeline hotrolling --text "F7弯辊力不足，带钢边部出现双边浪。"
	$(BIN)/spacy-domain-ner extract --pipeline accident --text "3月8日下午5时07分，淄博市一辆液氨罐车侧翻，造成三人受伤。"

test: .venv/train-installed
	$(BIN)/python -m pytest

lint: .venv/train-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

all fast quick: .venv/train-installed
	$(BIN)/python -m spacy project run $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/train-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[train,dev]"
	touch $@ .venv/base-installed
