# tests/install/check builds this project against an installed clrig, and runs its test.
cmake_minimum_required(VERSION 3.20)
project(pair_sums CXX)

add_executable(host src/host.cpp)
target_link_libraries(host PRIVATE OpenCL)

find_package(clrig REQUIRED)
enable_testing()
clrig_add_stand_in(NAME stand_in OUTPUT pair_sums.xclbin SOURCES src/pair_sums.cpp CONFIGS link.cfg)
clrig_add_program_test(NAME host_checked VERB explore OPTIONS --device xilinx-u250 --strict
                       COMMAND host pair_sums.xclbin)
