/* Decides, before any value is read, what each stored section and field becomes in the running schema. */
#include <stdio.h>

#include "../json/number.h"
#include "reader.h"

/* What users did not declare as saved, such as an index's copies, is matched quietly, and dropped if it differs. */
typedef struct matcher {
    vy_reader *reader;
    bool quiet;
} matcher;

static bool is_integer(vy_kind kind) {
    return kind >= VY_KIND_I8 && kind <= VY_KIND_U64;
}

/* Whether every value of one type is exactly a value of the other. */
static bool widens(const vy_type *from, const vy_type *to) {
    if (from->size >= to->size || (!is_integer(from->kind) && from->kind != VY_KIND_F32)) return false;
    if (to->kind == VY_KIND_F32 || to->kind == VY_KIND_F64) return true;
    return is_integer(from->kind) && is_integer(to->kind) &&
           (vy_kind_is_signed(to->kind) || !vy_kind_is_signed(from->kind));
}

typedef struct spelling {
    char text[128];
} spelling;

static spelling spell(const vy_stored *stored) {
    spelling whole;
    if (stored->type.kind == VY_KIND_ARRAY) {
        /* As in C, the outer length comes first. */
        spelling inner = spell(stored->parts);
        size_t length = strlen(inner.text);
        for (const vy_stored *part = stored->parts; part->type.kind == VY_KIND_ARRAY && length; part = part->parts) {
            while (length && inner.text[--length] != '[') continue;
        }
        (void)snprintf(whole.text, sizeof whole.text, "%.*s[%u]%.48s", (int)(length < 64 ? length : 64), inner.text,
                       stored->type.count, inner.text + length);
    } else if (stored->type.kind == VY_KIND_OPTIONAL) {
        spelling inner = spell(stored->parts);
        (void)snprintf(whole.text, sizeof whole.text, "%.120s?", inner.text);
    } else if (stored->type.kind == VY_KIND_BOUNDED_LIST) {
        spelling inner = spell(stored->parts);
        (void)snprintf(whole.text, sizeof whole.text, "a list of %.110s", inner.text);
    } else {
        uint32_t number = 0;
        while (vy_kind_by_number[number] != stored->type.kind) number++;
        (void)snprintf(whole.text, sizeof whole.text, "%s", vy_saved_kinds.enumerators[number]);
    }
    return whole;
}

static bool match_enum(vy_reader *reader, vy_stored *stored, const vy_type *type) {
    const vy_type *old = &stored->type;
    uint32_t same = 0;
    while (same < old->count && same < type->count && strcmp(old->enumerators[same], type->enumerators[same]) == 0)
        same++;
    if (same == old->count && same == type->count) return true;
    stored->renumbered = vy_reader_allocate(reader, old->count, sizeof *stored->renumbered);
    for (uint32_t k = 0; stored->renumbered && k < old->count; k++) {
        uint32_t number = k < same ? k : 0;
        while (number < type->count && strcmp(old->enumerators[k], type->enumerators[number]) != 0) number++;
        stored->renumbered[k] = number < type->count ? number : UINT32_MAX;
    }
    return stored->renumbered != NULL;
}

static vy_stored *part_named(const vy_stored *stored, const char *name) {
    for (uint32_t k = 0; name && k < stored->type.count; k++) {
        if (!stored->parts[k].target && strcmp(stored->parts[k].name, name) == 0) return &stored->parts[k];
    }
    return NULL;
}

static vy_stored *part_for(const vy_stored *stored, const vy_field *field) {
    vy_stored *part = part_named(stored, field->name);
    return part ? part : part_named(stored, field->was);
}

static bool match_type(matcher self, vy_stored *stored, const vy_type *type);

static bool refuse_type(vy_reader *reader, const vy_stored *part, const vy_field *field) {
    spelling old = spell(part);
    bool renamed = strcmp(part->name, field->name) != 0;
    return vy_refuse(reader, part, VY_ERROR_TYPE,
                     "the snapshot holds %s, which cannot become %s%s%s; change the type back, or %s to start from the "
                     "default",
                     old.text, field->type->name, renamed ? " as the field " : "", renamed ? field->name : "",
                     renamed ? "remove its @was" : "rename the field");
}

/* `other` is the other half of a component, or null. */
static bool match_fields(matcher self, vy_stored *stored, const vy_stored *other, const vy_type *type) {
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        bool carried = *field->name == VY_CARRIED;
        vy_stored *part = part_for(stored, field);
        const vy_stored *moved = !part && other && !carried ? part_for(other, field) : NULL;
        if (moved && !self.quiet) {
            return vy_refuse(self.reader, moved, VY_ERROR_TYPE,
                             "the field %s `shared`; change that back, or rename it to start from the default",
                             field->flags & VY_FIELD_SHARED ? "has become" : "is no longer");
        }
        if (!part) continue;
        part->field = field;
        part->offset = field->offset;
        if (match_type((matcher){self.reader, self.quiet || carried}, part, field->type) || carried) continue;
        return !self.quiet && refuse_type(self.reader, part, field);
    }
    return true;
}

static void warn_of_dropped(matcher self, const vy_stored *stored) {
    for (uint32_t k = 0; !self.quiet && k < stored->type.count; k++) {
        const vy_stored *part = &stored->parts[k];
        if (!part->target && !vy_name_is_internal(part->name) && strcmp(part->name, VY_CREATED_KEY) != 0)
            vy_warn(self.reader, part, "the schema no longer saves this field, so its values are dropped");
    }
}

static bool match_type(matcher self, vy_stored *stored, const vy_type *type) {
    vy_kind kind = stored->type.kind;
    bool fits = kind == type->kind;
    if (kind == VY_KIND_STRUCT) {
        fits = (fits || (!stored->type.count && vy_type_is_empty(type))) && match_fields(self, stored, NULL, type);
        if (fits) warn_of_dropped(self, stored);
    } else if (vy_type_embeds_element(&stored->type)) {
        /* An index whose copies have grown is built again, so that their new items are the entities' own. */
        bool has_room = self.quiet ? stored->type.count == type->count : stored->type.count <= type->count;
        fits = fits && (kind != VY_KIND_ARRAY || has_room) && match_type(self, stored->parts, type->element);
    } else if (kind == VY_KIND_ENUM) {
        fits = fits && match_enum(self.reader, stored, type);
    } else {
        fits = fits || widens(&stored->type, type);
    }
    stored->target = fits ? type : NULL;
    return fits;
}

static vy_stored_section *section_named(const vy_reader *reader, const char *name, bool of_component) {
    for (uint32_t k = 0; name && k < reader->section_names.count; k++) {
        vy_stored_section *stored = &reader->sections[k];
        if (!stored->target && (stored->kind < VY_SECTION_INBOX) == of_component && strcmp(stored->own.name, name) == 0)
            return stored;
    }
    return NULL;
}

static bool has_every_field(const vy_stored *stored, const vy_type *type) {
    uint32_t missing = 0;
    for (uint32_t k = 0; k < type->count; k++) missing += !vy_type_is_empty(type->fields[k].type);
    for (uint32_t k = 0; k < stored->type.count; k++) missing -= stored->parts[k].target != NULL;
    return !missing;
}

/* Whether a time is kept for each row or for each table may differ between the snapshot and the schema. */
static bool match_creation_time(matcher self, vy_stored_section *stored, const vy_section *section) {
    vy_stored *times = part_named(&stored->own, VY_CREATED_KEY);
    if (times && section->created) {
        times->offset = section->created;
        stored->rows_dated = match_type(self, times, VY_BUILTIN(TICK));
        return stored->rows_dated || vy_refuse(self.reader, times, VY_ERROR_TYPE, "a creation time must be a tick");
    }
    if ((times || (stored->dated && !section->dated && !section->created)) && !self.quiet)
        vy_warn(self.reader, &stored->own, "the schema no longer keeps its creation time, so that is dropped");
    return true;
}

static void match_section(vy_reader *reader, vy_stored_section *stored, const vy_section *section) {
    matcher self = {reader, section->kind == VY_SECTION_INDEX || vy_name_is_internal(section->name)};
    if (stored->kind != section->kind) {
        if (self.quiet) return;
        vy_refuse(reader, &stored->own, VY_ERROR_TYPE,
                  "its storage was %s and is now %s; change that back, or rename it to start afresh",
                  vy_section_kinds.enumerators[stored->kind], vy_section_kinds.enumerators[section->kind]);
        return;
    }
    if (!match_creation_time(self, stored, section) ||
        !match_fields(self, &stored->shared, &stored->own, &section->shared) ||
        !match_fields(self, &stored->own, &stored->shared, &section->own) ||
        (section->kind == VY_SECTION_INDEX && !has_every_field(&stored->own, &section->own))) {
        return;
    }
    stored->target = section;
    warn_of_dropped(self, &stored->shared);
    warn_of_dropped(self, &stored->own);
}

void vy_migrate(vy_reader *reader) {
    for (uint32_t k = 0; k < reader->layout.count && vy_sound(reader); k++) {
        const vy_section *section = &reader->layout.sections[k];
        vy_stored_section *stored = section_named(reader, section->name, section->component != NULL);
        if (!stored && section->component) stored = section_named(reader, section->component->was, true);
        if (stored) match_section(reader, stored, section);
    }
    for (uint32_t k = 0; k < reader->section_names.count && vy_sound(reader); k++) {
        const vy_stored_section *stored = &reader->sections[k];
        if (!stored->target && stored->kind < VY_SECTION_INBOX && !vy_name_is_internal(stored->own.name))
            vy_warn(reader, &stored->own, "the schema no longer has this component, so it is dropped");
    }
}
