# Runs PROGRAM with ARGUMENTS, which must succeed and print exactly what the file EXPECTED holds.
execute_process(COMMAND ${EMULATOR} "${PROGRAM}" ${ARGUMENTS} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
file(READ "${EXPECTED}" expected)
if(NOT printed STREQUAL expected)
    message(FATAL_ERROR "This differs from ${EXPECTED}:\n${printed}")
endif()
