# cmake -S examples/cpp -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
set(CMAKE_BUILD_TYPE Debug CACHE STRING "Debug builds quickest")
project(playchart_examples LANGUAGES C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

# An installed playchart if there is one, and otherwise the one that this folder is in.
find_package(playchart 0.1 QUIET)
if(NOT playchart_FOUND)
    include(FetchContent)
    FetchContent_Declare(playchart SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../..")
    FetchContent_MakeAvailable(playchart)
endif()

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -pedantic "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
endif()

enable_testing()
set(charts "${CMAKE_CURRENT_SOURCE_DIR}/../charts")

function(expect_output name program arguments expected)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>" "-DARGUMENTS=${arguments}"
        "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" "-DEXPECTED=${expected}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake")
endfunction()

foreach(source player.cpp monkey.cpp turret.c)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE playchart::static)
    expect_output(${name} ${name} "${charts}/${name}.chart" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt")
endforeach()

# These need one header, and no library.
foreach(name player monster monkey turret ghost)
    add_executable(${name}-classes classes/${name}.cpp)
    target_include_directories(${name}-classes PRIVATE $<TARGET_PROPERTY:playchart::static,INTERFACE_INCLUDE_DIRECTORIES>)
    expect_output(${name}-classes ${name}-classes "" "${CMAKE_CURRENT_SOURCE_DIR}/classes/${name}.txt")
endforeach()

add_executable(transcript transcript.c)
target_link_libraries(transcript PRIVATE playchart::shared)
if(WIN32)
    # Windows looks for a DLL beside the program.
    add_custom_command(TARGET transcript POST_BUILD VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:playchart::shared> $<TARGET_FILE_DIR:transcript>)
endif()
file(GLOB scripts "${charts}/*.play")
foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    expect_output(transcript-${name} transcript "${charts}/${name}.chart;${script}" "${script}")
endforeach()
