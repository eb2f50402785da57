/* The checksum that ends a binary snapshot: CRC-32, as in zlib and PNG. */
#include "binary.h"

enum { SLICES = sizeof(vy_crc_tables) / sizeof(uint32_t[256]) };

void vy_crc_prepare(vy_crc_tables *tables) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
        tables->slices[0][byte] = crc;
    }
    for (size_t slice = 1; slice < SLICES; slice++) {
        const uint32_t *before = tables->slices[slice - 1];
        for (size_t byte = 0; byte < 256; byte++)
            tables->slices[slice][byte] = before[byte] >> 8 ^ tables->slices[0][before[byte] & 255];
    }
}

uint32_t vy_crc(const vy_crc_tables *tables, uint32_t crc, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    crc = ~crc;
    for (; size >= SLICES; size -= SLICES, at += SLICES) {
        uint32_t next = 0;
        for (size_t k = 4; k < SLICES; k++) next ^= tables->slices[SLICES - 1 - k][at[k]];
        for (size_t k = 0; k < 4; k++) next ^= tables->slices[SLICES - 1 - k][(at[k] ^ crc >> 8 * k) & 255];
        crc = next;
    }
    for (; size; size--, at++) crc = crc >> 8 ^ tables->slices[0][(crc ^ *at) & 255];
    return ~crc;
}
