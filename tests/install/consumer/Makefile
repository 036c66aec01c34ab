# The same programs as in CMakeLists.txt, through pkg-config.
all: host seam fakes_test golden_test

host: PACKAGES = clrig-runtime
seam: PACKAGES = clrig-link_seam
fakes_test: PACKAGES = clrig-fakes gtest_main
golden_test: PACKAGES = clrig gtest_main

# The seam must win even where the loader comes first.
seam: FIRST = -lOpenCL

host seam fakes_test golden_test: %: %.o
	$(CXX) $< $(FIRST) $(shell pkg-config --libs $(PACKAGES)) -o $@

%.o: %.cc
	$(CXX) -Wall -Wextra -Werror $(shell pkg-config --cflags $(PACKAGES)) -c $< -o $@
