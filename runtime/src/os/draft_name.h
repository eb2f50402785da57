/* How drafts are named, on every system. */
#ifndef VOLERY_OS_DRAFT_NAME_H
#define VOLERY_OS_DRAFT_NAME_H

#include "draft.h"

enum { VY_DRAFT_ATTEMPTS = 1 << 20 };

/* What follows the last folder. */
const char *vy_last_part(const char *path);
void vy_draft_name(vy_draft *draft, const char *target, unsigned long process, int attempt);
/* `name` has no folder. */
bool vy_is_draft_of(const char *target, const char *name);

#endif
