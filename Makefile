# A thin front to the CMake presets and the scripts in tools/. CONTRIBUTING.md describes each target.

PRESET ?= release
PREFIX ?= /usr/local
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))

.PHONY: all demo test golden test-world campaign bootstrap bench lint format install package clean

all: $(BUILD)/build.ninja
	cmake --build --preset $(PRESET)

$(BUILD)/build.ninja:
	tools/install-packages build
	cmake --preset $(PRESET)

demo: all
	examples/demo.sh $(BUILD)/bin

test: $(BUILD)/build.ninja
	tools/install-packages test
	cmake --preset $(PRESET) >/dev/null
	cmake --build --preset $(PRESET) --target all quern_unit_tests
	tests/run --build $(BUILD) $(ARGS)

golden: all
	$(BUILD)/bin/quern cc --help=markdown >docs/options.md
	tests/run --build $(BUILD) --update $(ARGS)

test-world: all
	tests/world/run --build $(BUILD) $(ARGS)

campaign: all
	tools/install-packages test
	tools/campaign --build $(BUILD) $(ARGS)

bootstrap: all
	tools/install-packages test
	tools/bootstrap $(BUILD)

bench: all
	tools/install-packages bench
	bench/run --build $(BUILD) $(ARGS)

lint:
	tools/install-packages build test lint
	command -v npm >/dev/null || tools/install-packages npm
	tools/lint $(ARGS)

format:
	tools/lint --format

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

package: all
	cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
