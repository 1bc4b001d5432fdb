// A turret that fires while a target is in range, in plain C.

#include <playchart.h>
#include <stdio.h>
#include <stdlib.h>

static void must(pc_status status) {
    if (status != PC_OK) {
        fprintf(stderr, "%s\n", pc_message());
        exit(1);
    }
}

static void announce(void *data, pc_call *call) {
    (void)data;
    puts(call->name);
}

static void fire(void *shots, pc_call *call) {
    (void)call;
    ++*(int *)shots;
}

int main(int argc, char **argv) {
    pc_chart chart;
    pc_var distance;
    must(pc_chart_load(argc > 1 ? argv[1] : "examples/charts/turret.chart", &chart));
    must(pc_chart_var(chart, "distance", &distance));

    int shots = 0;
    pc_binding bindings[] = {{"spin_up()", announce, NULL}, {"spin_down()", announce, NULL}, {"fire()", fire, &shots}};
    pc_machine turret;
    must(pc_machine_create(chart, bindings, 3, &turret));

    // The target walks past, a metre in each tick.
    for (int x = -20; x <= 20; ++x) {
        must(pc_machine_set(turret, distance, pc_float((float)abs(x))));
        must(pc_machine_tick(turret, pc_seconds(0.1)));
    }
    printf("%d shots\n", shots);

    must(pc_machine_stop(turret));
    must(pc_machine_destroy(turret));
    must(pc_chart_destroy(chart));
    return 0;
}
