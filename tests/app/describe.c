/* What vy_component_describe and vy_component_field say of the show's components. */
#include <string.h>

#include "rehearsal.h"

static void a_component_gives_its_name_defaults_storage_and_size(void) {
    vy_component_info gravity = vy_component_describe(&show_Gravity_component);
    CU_ASSERT_STRING_EQUAL(gravity.name, "Gravity");
    CU_ASSERT(((const show_Gravity *)gravity.defaults)->strength == show_Gravity_defaults.strength);
    CU_ASSERT(gravity.storage == VY_STORAGE_TABLE && gravity.field_count == 2);
    CU_ASSERT(gravity.row_size == 0); /* its fields are shared */
    CU_ASSERT(vy_component_describe(&show_Velocity_component).row_size == sizeof(vy_vec3));
    CU_ASSERT(vy_component_describe(&show_Force_component).field_count == 0); /* its one field is transient */
    CU_ASSERT(vy_component_describe(&show_SceneLighting_component).storage == VY_STORAGE_SCENE);
}

static void fields_come_in_order_and_then_zeros(void) {
    vy_field_info direction = vy_component_field(&show_Gravity_component, 0);
    CU_ASSERT_STRING_EQUAL(direction.json_name, "direction");
    CU_ASSERT(direction.kind == VY_KIND_VEC3 && direction.normalized && !direction.element);
    vy_field_info strength = vy_component_field(&show_Gravity_component, 1);
    CU_ASSERT(strength.offset == offsetof(show_Gravity, strength) && !strength.normalized);
    CU_ASSERT(!vy_component_field(&show_Gravity_component, 2).json_name);
    vy_field_info file = vy_component_field(&show_FormationComponentPointCloud_component, 0);
    CU_ASSERT(file.kind == VY_KIND_ASSET && file.element == &show_Formation_type);
}

TEST_MAIN(TEST(a_component_gives_its_name_defaults_storage_and_size), TEST(fields_come_in_order_and_then_zeros))
