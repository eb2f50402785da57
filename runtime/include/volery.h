/* Everything that a program needs of libvolery. */
#ifndef VOLERY_H
#define VOLERY_H

#include "volery/debug.h"
#include "volery/find.h"
#include "volery/json.h"
#include "volery/math.h"
#include "volery/prefab.h"
#include "volery/profile.h"
#include "volery/query.h"
#include "volery/random.h"
#include "volery/snapshot.h"
#include "volery/space.h"
#include "volery/world.h"

#endif
