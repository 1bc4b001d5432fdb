// playchart for C++17, over playchart.h. It throws nothing and needs no RTTI.
// Threads may share a Chart. A Machine or a Crowd is for one thread at a time.
#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "playchart.hpp needs C++17 or later; playchart.h does not"
#endif

#include "playchart/crowd.hpp"
#include "playchart/machine.hpp"
