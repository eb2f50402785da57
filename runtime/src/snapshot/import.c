/* Reads the JSON encoding. Members may come in any order, and each must be there once. */
#include "../json/read.h"
#include "../storage/state.h"
#include "format.h"

typedef struct frame {
    uint32_t container, next;
} frame;

typedef struct importer {
    vy_input input;
    vy_json_tree tree;
    vy_json_run run;
    vy_json_reader scalars;
    uint64_t *taken; /* a bit for each key that has been read */
    uint32_t last;   /* the token that an error points to */
    uint32_t depth;
    frame frames[VY_JSON_MAX_DEPTH + 1];
    vy_bytes blob;
} importer;

static void locate(vy_input *input) {
    importer *self = (importer *)input;
    vy_json_place_token(&self->tree, self->last, &input->error);
}

/* The value of a member, or the next item; 0 after a failure. Unless it is `taken`, it will be found again. */
static uint32_t find(importer *self, const char *key, bool taken) {
    if (self->input.error.status) return 0;
    frame *top = &self->frames[self->depth - 1];
    const vy_json_token *tokens = self->tree.tokens, *container = &tokens[top->container];
    uint32_t at = top->next;
    /* Keys mostly come in order, so the search starts after the last one. */
    for (uint32_t tried = 0; tried < container->size; tried++, at = tokens[at].next) {
        if (at == container->next) at = top->container + 1;
        if (key && (vy_bit(self->taken, at) || !vy_json_spells(&self->tree, at, key, "", false))) continue;
        if (taken) vy_bit_set(self->taken, at);
        top->next = taken ? tokens[at].next : at;
        return self->last = at + (key != NULL);
    }
    self->last = top->container;
    return vy_input_fail(&self->input, VY_ERROR_MISSING, "`%s` is missing; add it", key ? key : "an item");
}

static bool expect(importer *self, uint32_t token, vy_json_kind kind) {
    if (!self->input.error.status && self->tree.tokens[token].kind != kind) {
        vy_json_wrong_type(&self->scalars, token,
                           kind == VY_JSON_OBJECT  ? "an object in { }"
                           : kind == VY_JSON_ARRAY ? "an array in [ ]"
                                                   : "a string in double quotes");
    }
    return self->input.error.status == VY_OK;
}

static size_t get_open(vy_input *input, const char *key, vy_group group, size_t count) {
    importer *self = (importer *)input;
    uint32_t token = find(self, key, true);
    if (!expect(self, token, group == VY_OBJECT ? VY_JSON_OBJECT : VY_JSON_ARRAY)) return 0;
    size_t size = self->tree.tokens[token].size;
    if (group == VY_FIXED && size != count)
        return vy_input_fail(input, VY_ERROR_TYPE, "expected an array of %zu, but found one of %zu", count, size);
    self->frames[self->depth++] = (frame){token, token + 1};
    return size;
}

static void get_close(vy_input *input, vy_group group) {
    importer *self = (importer *)input;
    if (input->error.status) return;
    self->last = self->frames[--self->depth].container;
    if (group != VY_OBJECT) return;
    VY_JSON_EACH(&self->tree, self->last, key) {
        if (vy_bit(self->taken, key)) continue;
        self->last = key;
        vy_input_fail(input, VY_ERROR_UNKNOWN, "this key is repeated, or is not in the snapshot's `schema`; remove it");
        return;
    }
}

static bool get_optional(vy_input *input, const char *key) {
    importer *self = (importer *)input;
    uint32_t token = find(self, key, false);
    if (token && self->tree.tokens[token].kind != VY_JSON_NULL) return true;
    find(self, key, true);
    return false;
}

static int hex_digit(char letter) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter ? strchr(digits, letter) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

/* Reads "NaN:" and the bits in hexadecimal. False for anything else. */
static bool get_nan(const importer *self, uint32_t token, const vy_type *type, void *value) {
    const vy_json_token *found = &self->tree.tokens[token];
    const char *text = self->tree.text + found->start, *prefix = "\"NaN:";
    size_t skipped = strlen(prefix);
    if (found->kind != VY_JSON_STRING || found->size != skipped + 2 * type->size + 1 ||
        memcmp(text, prefix, skipped) != 0)
        return false;
    uint64_t bits = 0;
    for (size_t k = 0; k < 2 * type->size; k++) {
        if (hex_digit(text[skipped + k]) < 0) return false;
        bits = bits << 4 | (uint64_t)hex_digit(text[skipped + k]);
    }
    memcpy(value, type->kind == VY_KIND_F32 ? (void *)&(uint32_t){(uint32_t)bits} : (void *)&bits, type->size);
    return true;
}

static void get_scalar(vy_input *input, const char *key, const vy_type *type, void *value) {
    importer *self = (importer *)input;
    memset(value, 0, type->size);
    if (type->kind >= VY_KIND_VEC2 && type->kind <= VY_KIND_COLOR) {
        size_t parts = get_open(input, key, VY_FIXED, type->size / sizeof(float));
        for (size_t k = 0; k < parts; k++) get_scalar(input, NULL, VY_BUILTIN(F32), (float *)value + k);
        get_close(input, VY_FIXED);
        return;
    }
    uint32_t token = find(self, key, true);
    bool is_real = type->kind == VY_KIND_F32 || type->kind == VY_KIND_F64;
    if (token && !(is_real && get_nan(self, token, type, value)))
        vy_json_read_scalar(&self->scalars, token, type, NULL, value);
    if (input->error.status) memset(value, 0, type->size);
}

static bool reserve(importer *self, uint32_t token) {
    return VY_RESERVE(&self->tree.allocator, self->blob, self->blob.count + self->tree.tokens[token].size) ||
           vy_input_fail(&self->input, VY_ERROR_MEMORY, "out of memory");
}

static void append_hex(importer *self, uint32_t token) {
    const vy_json_token *found = &self->tree.tokens[token];
    self->last = token;
    if (!expect(self, token, VY_JSON_STRING) || !reserve(self, token)) return;
    const char *text = self->tree.text + found->start;
    for (size_t at = 1; at + 1 < found->size; at += 2) {
        int high = hex_digit(text[at]), low = hex_digit(text[at + 1]);
        if (high < 0 || low < 0) {
            vy_input_fail(&self->input, VY_ERROR_SYNTAX, "expected pairs of hexadecimal digits");
            return;
        }
        self->blob.items[self->blob.count++] = (char)(high << 4 | low);
    }
}

static vy_blob get_blob(vy_input *input, const char *key, bool is_text) {
    importer *self = (importer *)input;
    uint32_t token = find(self, key, true);
    self->blob.count = 0;
    if (token && self->tree.tokens[token].kind == VY_JSON_ARRAY) {
        VY_JSON_EACH(&self->tree, token, line) append_hex(self, line);
    } else if (expect(self, token, is_text ? VY_JSON_STRING : VY_JSON_ARRAY) && reserve(self, token)) {
        self->blob.count = vy_json_unescape(&self->tree, token, self->blob.items);
    }
    return (vy_blob){self->blob.items, input->error.status ? 0 : self->blob.count};
}

static void finish(vy_input *input) {
    get_close(input, VY_OBJECT);
}

static void check_version(importer *self) {
    uint32_t version = 0;
    if (self->tree.tokens[0].kind == VY_JSON_OBJECT)
        get_scalar(&self->input, VY_SNAPSHOT_JSON_KEY, VY_BUILTIN(U32), &version);
    self->input.version = version;
    if (!version) {
        self->input.error.status = VY_OK;
        vy_input_fail(&self->input, VY_ERROR_SYNTAX, "this is not an exported world: it has no `%s` version",
                      VY_SNAPSHOT_JSON_KEY);
    } else if (version > VY_SNAPSHOT_VERSION) {
        vy_input_fail(&self->input, VY_ERROR_UNSUPPORTED, VY_SNAPSHOT_TOO_NEW, version, VY_SNAPSHOT_VERSION);
    }
}

static void import(vy_world *world, vy_blob text, const vy_snapshot_options *options, vy_error *problem) {
    importer self = {
        .input = {get_open, get_close, get_optional, get_scalar, get_blob, locate, finish, NULL, text.size, {0}, 0},
        .depth = 1,
        .frames = {{0, 1}}};
    if (vy_json_tree_parse(&self.tree, NULL, text.bytes, text.size, false, VY_MEMORY(world), problem) != VY_OK) return;
    self.run = vy_json_begin(NULL, &self.input.error);
    self.scalars = (vy_json_reader){.run = &self.run, .tree = &self.tree, .lossless = true};
    self.taken = vy_allocate_zeroed(VY_MEMORY(world), (self.tree.count / 64 + 1) * sizeof *self.taken);
    if (self.taken) {
        check_version(&self);
        if (!self.input.error.status) vy_snapshot_read(world, &self.input, options);
    } else {
        vy_snapshot_no_memory(&self.input.error);
    }
    *problem = self.input.error;
    vy_release(VY_MEMORY(world), self.taken);
    vy_release(VY_MEMORY(world), self.blob.items);
    vy_json_tree_free(&self.tree);
}

vy_status vy_world_import(vy_world *world, const char *text, size_t length, const vy_snapshot_options *options,
                          vy_error *error) {
    vy_error problem;
    if (vy_snapshot_begin(text || !length ? world : NULL, options, &problem) == VY_OK)
        import(world, (vy_blob){length ? text : "", length}, options, &problem);
    return vy_snapshot_end(options, NULL, &problem, error);
}
