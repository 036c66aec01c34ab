# Builds $(WORK)/$(TARGET) from $(SOURCES), for ./run.

CLANG := clang++-22 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined \
         -fno-sanitize-recover=all
OBJECTS := $(SOURCES:%.cc=$(WORK)/%.o)

# Through an archive, as in Bazel, so that only the objects in use are linked.
$(WORK)/$(TARGET): $(OBJECTS)
	rm -f $@.a
	ar rcs --thin $@.a $^
	$(CLANG) $(filter $(WORK)/tests/fuzz/%,$^) $@.a -ldw -lelf -lfmt -lpugixml -ltomlplusplus -o $@

$(WORK)/%.o: %.cc
	mkdir -p $(@D)
	$(CLANG) -DTOML_HEADER_ONLY=0 -D_GLIBCXX_ASSERTIONS -I$(WORK)/include -iquote . \
	  -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
