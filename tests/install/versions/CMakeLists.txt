# Asks for the version WANTED of an installed clrig, and for nothing else.
cmake_minimum_required(VERSION 3.20)
project(versions CXX)

find_package(clrig ${WANTED} REQUIRED NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
get_target_property(command clrig::clrig IMPORTED_LOCATION)
if(NOT EXISTS "${command}")
  message(FATAL_ERROR "clrig::clrig is ${command}, which does not exist")
endif()
