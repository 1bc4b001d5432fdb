# For CMake's FetchContent and add_subdirectory. See docs/c-and-cpp.md.
cmake_minimum_required(VERSION 3.21)
project(playchart LANGUAGES C)
option(PLAYCHART_INSTALL "Install the libraries, the headers and the package files" ${PROJECT_IS_TOP_LEVEL})
add_subdirectory(crates/playchart-c)
