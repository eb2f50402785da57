#ifndef VOLERY_TESTS_GARAGE_H
#define VOLERY_TESTS_GARAGE_H

struct forms_Garage {
    int power, closings;
};

#endif
