# Has CMake build for Windows on Debian, and run its tests under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# So that the programs need none of MinGW's DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
