/* Takes and restores images. A large array is cut into blocks, and each is compared with the block that came from the
 * same address last time. Small things that follow each other are gathered into one block. */
#include "image.h"

#include "../storage/table.h"
#include "../world/parts.h"

enum { BLOCK_SIZE = 16 << 10, SMALL = 256, SEARCHED_PIECES = 4096, HEAP_OVERHEAD = 16 };

typedef struct vy_image_block block;

typedef struct taking {
    vy_pass pass;
    vy_imager *imager;
    const vy_image *previous;
    size_t cursor; /* in its pieces, after the last that was found */
    const vy_part *part;
    size_t entities_at, stores_at;
    const vy_table *table; /* whose key is the next to come */
    size_t run_start, run_size;
    char run[BLOCK_SIZE];
} taking;

bool vy_imager_charge(vy_imager *imager, size_t size) {
    while (size > imager->limit - imager->bytes) {
        if (!imager->make_room(imager)) return false;
    }
    imager->bytes += size;
    return true;
}

static void *allocate(vy_imager *imager, size_t size) {
    if (!vy_imager_charge(imager, size + HEAP_OVERHEAD)) return NULL;
    void *memory = vy_allocate(VY_MEMORY(imager->world), size);
    if (!memory) imager->bytes -= size + HEAP_OVERHEAD;
    return memory;
}

static void release(vy_imager *imager, void *memory, size_t size) {
    imager->bytes -= size + HEAP_OVERHEAD;
    vy_release(VY_MEMORY(imager->world), memory);
}

static void drop_pieces(vy_imager *imager, const vy_piece *pieces, size_t count) {
    for (size_t k = 0; k < count; k++) {
        block *held = pieces[k].block;
        if (!--held->holders) release(imager, held, sizeof *held + held->size);
    }
}

static block *find_same(taking *self, const void *source, const void *bytes, size_t size) {
    size_t count = self->previous ? self->previous->piece_count : 0;
    for (size_t k = 0; k < count && k < (source ? SEARCHED_PIECES : 1); k++) {
        size_t at = (self->cursor + k) % count;
        const vy_piece *piece = &self->previous->pieces[at];
        if (piece->source != source) continue;
        self->cursor = at + 1;
        return piece->block->size == size && memcmp(piece->block->bytes, bytes, size) == 0 ? piece->block : NULL;
    }
    return NULL;
}

static void add_piece(taking *self, size_t start, const void *source, const void *bytes, size_t size) {
    vy_imager *imager = self->imager;
    self->pass.failed =
        self->pass.failed || !VY_RESERVE(VY_MEMORY(imager->world), imager->pieces, imager->pieces.count + 1);
    if (self->pass.failed) return;
    block *held = find_same(self, source, bytes, size);
    if (!held) {
        held = allocate(imager, sizeof *held + size);
        self->pass.failed = !held;
        if (!held) return;
        held->holders = 0;
        held->size = (uint32_t)size;
        memcpy(held->bytes, bytes, size);
    }
    held->holders++;
    imager->pieces.items[imager->pieces.count++] = (vy_piece){start, source, held};
}

static void end_run(taking *self) {
    if (self->run_size) add_piece(self, self->run_start, NULL, self->run, self->run_size);
    self->run_size = 0;
}

/* Notes where peek.c must look. */
static void mark(taking *self, size_t start, const void *memory, size_t size) {
    const vy_part *part = self->pass.part;
    if (part != self->part && part->offset == offsetof(vy_world, entities)) self->entities_at = start;
    if (part != self->part && part->offset == offsetof(vy_world, stores)) self->stores_at = start;
    self->part = part;
    const vy_table *table = self->table;
    if (!table || memory != table->archetype.key.bytes || part->offset != offsetof(vy_world, tables)) return;
    vy_image_table marked = {table->id, table->count, start, size};
    self->pass.failed |= !VY_PUSH(VY_MEMORY(self->pass.world), self->imager->tables, marked);
    self->table = table->next;
}

static void take(vy_pass *pass, size_t start, const void *memory, size_t size) {
    taking *self = (taking *)pass;
    mark(self, start, memory, size);
    if (!size || !memory) return;
    if (size > SMALL || start + size > self->run_start + BLOCK_SIZE) end_run(self);
    if (size <= SMALL) {
        if (!self->run_size) self->run_start = start;
        size_t at = start - self->run_start;
        memset(self->run + self->run_size, 0, at - self->run_size);
        memcpy(self->run + at, memory, size);
        self->run_size = at + size;
        return;
    }
    for (size_t done = 0; done < size && !pass->failed; done += BLOCK_SIZE) {
        const char *bytes = (const char *)memory + done;
        add_piece(self, start + done, bytes, bytes, size - done < BLOCK_SIZE ? size - done : BLOCK_SIZE);
    }
}

bool vy_hook_save(const vy_allocator *allocator, const vy_snapshot_hook *hook, vy_bytes *saved) {
    char no_room = 0;
    size_t size = hook->save(hook->user, &no_room, 0);
    saved->count = 0;
    if (size > SIZE_MAX / 4 || !VY_RESERVE(allocator, *saved, size + 1)) return false;
    saved->count = hook->save(hook->user, saved->items, size);
    return saved->count <= size;
}

static size_t size_of(size_t pieces, size_t tables) {
    return sizeof(vy_image) + pieces * sizeof(vy_piece) + tables * sizeof(vy_image_table);
}

vy_image *vy_image_take(vy_imager *imager, const vy_image *previous) {
    vy_world *world = imager->world;
    taking self = {{.world = world, .purpose = VY_TAKE, .take = take}, imager, previous, .table = world->tables.first};
    imager->pieces.count = imager->tables.count = 0;
    vy_parts_rollback(&self.pass);
    size_t hooks_at = self.pass.at;
    for (uint32_t k = 0; k < imager->hook_count && !self.pass.failed; k++) {
        self.pass.failed = !vy_hook_save(VY_MEMORY(world), &imager->hooks[k], &imager->saved);
        if (!self.pass.failed) vy_pass_array(&self.pass, &imager->saved, 1);
    }
    end_run(&self);
    size_t pieces = imager->pieces.count, tables = imager->tables.count;
    vy_image *image = self.pass.failed ? NULL : allocate(imager, size_of(pieces, tables));
    if (!image) {
        drop_pieces(imager, imager->pieces.items, pieces);
        return NULL;
    }
    *image = (vy_image){++imager->serial,
                        vy_era_hold(world),
                        self.pass.at,
                        self.entities_at,
                        self.stores_at,
                        hooks_at,
                        (void *)(image->pieces + pieces),
                        tables,
                        pieces};
    memcpy(image->pieces, imager->pieces.items, pieces * sizeof(vy_piece));
    if (tables) memcpy(image->tables, imager->tables.items, tables * sizeof(vy_image_table));
    return image;
}

void vy_image_free(vy_imager *imager, vy_image *image) {
    if (!image) return;
    drop_pieces(imager, image->pieces, image->piece_count);
    vy_era_release(image->era);
    release(imager, image, size_of(image->piece_count, image->table_count));
}

void vy_imager_release(vy_imager *imager) {
    vy_release(VY_MEMORY(imager->world), imager->hooks);
    vy_release(VY_MEMORY(imager->world), imager->pieces.items);
    vy_release(VY_MEMORY(imager->world), imager->tables.items);
    vy_release(VY_MEMORY(imager->world), imager->saved.items);
}

void vy_image_read(const vy_image *image, size_t start, void *bytes, size_t size) {
    size_t first = 0, done = 0;
    for (size_t end = image->piece_count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        *(image->pieces[middle].start <= start ? &first : &end) = middle;
    }
    for (size_t k = first; k < image->piece_count && image->pieces[k].start < start + size; k++) {
        const vy_piece *piece = &image->pieces[k];
        size_t from = vy_max_size(piece->start, start), end = piece->start + piece->block->size;
        if (end > start + size) end = start + size;
        if (end <= from) continue;
        memset((char *)bytes + done, 0, from - start - done);
        memcpy((char *)bytes + (from - start), piece->block->bytes + (from - piece->start), end - from);
        done = end - start;
    }
    memset((char *)bytes + done, 0, size - done);
}

bool vy_image_restore(const vy_image *image, vy_world *world) {
    char *bytes = vy_allocate_aligned(VY_MEMORY(world), image->hooks_at, VY_CACHE_LINE);
    if (!bytes) return false;
    vy_image_read(image, 0, bytes, image->hooks_at);
    vy_pass pass = {.world = world, .purpose = VY_PREPARE, .bytes = bytes};
    vy_parts_rollback(&pass);
    bool fits = !pass.failed;
    if (fits) vy_parts_rollback(&(vy_pass){.world = world, .purpose = VY_RESTORE, .bytes = bytes});
    vy_parts_end_rollback(world);
    vy_release(VY_MEMORY(world), bytes);
    return fits;
}
