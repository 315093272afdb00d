PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# One set of pins for every platform, with nothing about the machine that made them.
PIN = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: demo serve test test-postgresql lint format messages pins

demo: $(VENV)/installed
	$(BIN)/python manage.py demo $(ARGS)

serve: $(VENV)/installed
	$(BIN)/python manage.py serve $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# The database tests again, on a throwaway cluster. Debian's postgresql package has pg_virtualenv.
test-postgresql: $(VENV)/installed-dev
	pg_virtualenv -t env DATABASE_URL=postgres:///postgres \
		$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile \
		--ignore tests/scoring --ignore tests/journeys --ignore tests/operations/whole $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/installed-dev
	$(BIN)/ruff check --select I --fix --quiet .
	$(BIN)/ruff format .
	$(BIN)/djlint templates --reformat --quiet || $(BIN)/djlint templates --check

# Run after changing a translatable string, and again after translating it. Needs gettext.
messages: CATALOGUE = gcscreen/locale/zh_Hans/LC_MESSAGES/django
messages: | $(BIN)/django-admin
	$(BIN)/python manage.py makemessages --locale zh_Hans --no-obsolete --no-location --no-wrap \
		--ignore tests --ignore benchmarks --ignore docs
	grep -v POT-Creation-Date $(CATALOGUE).po | msgcat --sort-output --no-wrap -o $(CATALOGUE).po -
	msgfmt --check-format --statistics -o $(CATALOGUE).mo $(CATALOGUE).po

$(BIN)/django-admin:
	$(MAKE) $(VENV)/installed

# Run after changing a dependency in pyproject.toml. ARGS=--upgrade moves every pin forward.
pins: $(BIN)/uv
	$(PIN) $(ARGS) pyproject.toml -o requirements.txt
	$(PIN) $(ARGS) pyproject.toml --all-extras -c requirements.txt -o requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gcscreen needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

$(VENV)/installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -r $<
	touch $@

$(VENV)/installed-dev: requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -r $<
	touch $@
