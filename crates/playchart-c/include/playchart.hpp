// playchart for C++17, over playchart.h. It throws nothing and needs no RTTI.
#pragma once

#include "playchart/crowd.hpp"
#include "playchart/machine.hpp"
