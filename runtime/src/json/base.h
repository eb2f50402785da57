/* What merging a `components` object with its bases needs: the chain of files, and a check of @required over all. */
#ifndef VOLERY_JSON_BASE_H
#define VOLERY_JSON_BASE_H

#include "assets.h"

typedef VY_ARRAY(vy_asset_entry *) vy_json_bases;

/* One file's part in a merged value. */
typedef struct vy_json_layer {
    vy_json_tree *tree;
    uint32_t token;
} vy_json_layer;

typedef VY_ARRAY(vy_json_layer) vy_json_layers;

/* The component of a `components` type that a key names, or null. */
const vy_component *vy_json_find_component(const vy_json_tree *tree, uint32_t key, const vy_type *set);

/* The object that a base file gives: the whole file, or a prefab's `components`. */
uint32_t vy_json_base_object(const vy_json_tree *tree, const vy_type *set);

/* Follows the key `$base` from file to file, and lists the bases, the nearest first. False if the chain is broken. The
 * list's memory is from the allocator of the reader's owner. */
bool vy_json_find_bases(vy_json_reader *reader, uint32_t key, const vy_type *set, vy_json_bases *bases);

/* Reports the @required fields of `type` that none of the layers from `first` on gives. The last layer is the one that
 * was read last. What lies past them is working memory. */
void vy_json_check_required(vy_json_reader *reader, const vy_type *type, vy_json_layers *layers, size_t first);

#endif
