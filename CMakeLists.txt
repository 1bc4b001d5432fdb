# For CMake's FetchContent and add_subdirectory. See docs/c-and-cpp.md.
cmake_minimum_required(VERSION 3.21)
project(playchart LANGUAGES C)
add_subdirectory(crates/playchart-c)
