# A game that has only the release archive. `.ci/use-archive` builds it.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(playchart REQUIRED)
enable_testing()

foreach(kind static shared)
    add_executable(${kind}-game game.cpp)
    if(NOT CMAKE_CROSSCOMPILING)
        playchart_generate(${kind}-game door.chart)
    endif()
    target_compile_definitions(${kind}-game PRIVATE PLAYCHART_LIVE)
    target_link_libraries(${kind}-game PRIVATE playchart::${kind})
    add_test(NAME ${kind} COMMAND ${kind}-game WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

if(WIN32)
    add_custom_command(TARGET shared-game POST_BUILD VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:playchart::shared> $<TARGET_FILE_DIR:shared-game>)
endif()
