/* Maths for system bodies. Every function is inline and branch-free, so that a loop over it vectorises, and gives the
 * same bits on every compiler and instruction set. Including this turns fused multiply-add off for the rest of the
 * file. */
#ifndef VOLERY_MATH_H
#define VOLERY_MATH_H

#include "math/elementary.h"
#include "math/quat.h"
#include "math/scalar.h"
#include "math/vector.h"

#endif
