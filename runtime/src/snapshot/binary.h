/* The binary encoding: a header, the tree without its keys, and a checksum. */
#ifndef VOLERY_SNAPSHOT_BINARY_H
#define VOLERY_SNAPSHOT_BINARY_H

#include <stdio.h>

#include "format.h"

typedef struct vy_snapshot_header {
    char magic[8];
    uint64_t size; /* of all, from the magic to the checksum */
    uint32_t version;
    uint32_t reserved;
} vy_snapshot_header;

#define VY_SNAPSHOT_MAGIC "\x89VOLERY\n"
#define VY_SNAPSHOT_MAX_BYTES ((uint64_t)VY_SNAPSHOT_MAX_GIB << 30)

/* crc.c: the CRC-32 of zlib and PNG. */
typedef struct vy_crc_tables {
    uint32_t slices[16][256];
} vy_crc_tables;

void vy_crc_prepare(vy_crc_tables *tables);
uint32_t vy_crc(const vy_crc_tables *tables, uint32_t crc, const void *bytes, size_t size);

/* Scalars are copied as they lie in memory. */
static inline vy_status vy_check_byte_order(vy_error *problem) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) return VY_OK;
    return vy_error_set(problem, VY_ERROR_UNSUPPORTED, NULL, "binary snapshots need a little-endian processor");
}

#endif
