# A project that uses an installed clrig. tests/install/check builds and runs it.
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)

option(WITH_TESTS "Build what needs GoogleTest" ON)
add_compile_options(-Wall -Wextra -Werror)

find_package(clrig 1.0 REQUIRED)
add_executable(host host.cc)
target_link_libraries(host PRIVATE clrig::runtime)

# The seam must win even where the loader comes first.
add_executable(seam seam.cc)
target_link_libraries(seam PRIVATE OpenCL clrig::link_seam)

enable_testing()
clrig_add_golden_test(NAME kernels CASES cases SHARDS 2 OPTIONS --exclude wrong)
clrig_add_golden_test(NAME wrong_kernel CASES cases/wrong.golden.toml OPTIONS --jobs=2)
clrig_add_program_test(NAME host_checked OPTIONS --backend pocl --min-launches 1 COMMAND host)
clrig_add_program_test(NAME arguments COMMAND test "a b;c" = "a b;c")
clrig_add_program_test(NAME explored VERB explore COMMAND host clrig)
clrig_add_program_test(NAME no_launch OPTIONS --min-launches 1 COMMAND /bin/true)
set_tests_properties(wrong_kernel no_launch PROPERTIES WILL_FAIL TRUE)

if(WITH_TESTS)
  find_package(GTest REQUIRED)
  add_executable(fakes_test fakes_test.cc)
  target_link_libraries(fakes_test PRIVATE clrig::fakes GTest::gtest_main)
  add_executable(golden_test golden_test.cc)
  target_link_libraries(golden_test PRIVATE clrig::golden GTest::gtest_main)

  # Every installed header must compile with the prefix alone.
  set(include_folder "${clrig_DIR}/../../../include")
  file(GLOB_RECURSE headers RELATIVE "${include_folder}" "${include_folder}/*.h")
  list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
  file(WRITE "${CMAKE_BINARY_DIR}/headers.cc" ${headers})
  add_library(headers OBJECT "${CMAKE_BINARY_DIR}/headers.cc")
  target_link_libraries(headers PRIVATE clrig::fakes clrig::golden)
endif()
