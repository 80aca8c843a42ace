// A ship in a Bullet world with +Z up. Run it with a ship file or a prepared hull: it prints the RMS of heave (m), pitch
// and roll (rad) over a minute.
#include <btBulletDynamicsCommon.h>
#include <deepswell.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>

static void check(DsStatus status) {
    if (status != DS_OK) throw std::runtime_error(ds_last_error());
}

// Owns what a function such as ds_water_new makes.
template <class T, class Make, class... Arguments>
static std::unique_ptr<T, void (*)(T *)> own(void (*free)(T *), Make make, Arguments... arguments) {
    T *handle;
    check(make(arguments..., &handle));
    return {handle, free};
}

static DsVec3 vector(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }
static btVector3 vector(DsVec3 v) { return {btScalar(v.x), btScalar(v.y), btScalar(v.z)}; }

static DsBodyState state_of(const btRigidBody &body) {
    const btQuaternion rotation = body.getOrientation();
    return {vector(body.getCenterOfMassPosition()), {{rotation.x(), rotation.y(), rotation.z()}, rotation.w()},
            vector(body.getLinearVelocity()), vector(body.getAngularVelocity())};
}

int main(int count, char **arguments) try {
    DsSeaSettings settings{};
    DsWaves waves{};
    DsHullInfo info{};
    settings.size = sizeof settings, waves.size = sizeof waves, info.size = sizeof info;
    waves.hs_m = 2, waves.tp_s = 7, waves.from_rad = 1;
    check(ds_sea_settings_default(&settings));
    auto sea = own(ds_sea_free, ds_sea_new, &settings, &waves, 1);
    auto water = own(ds_water_free, ds_water_new, sea.get());
    auto hull = count > 1 ? own(ds_hull_free, ds_hull_load, arguments[1]) : own(ds_hull_free, ds_hull_brig);
    auto ship = own(ds_ship_free, ds_ship_new, hull.get());

    DsAxes axes;
    DsBodyState state;
    check(ds_axes_of(DS_AXES_Z_UP, &axes));
    check(ds_hull_info(hull.get(), &info));
    check(ds_hull_berth(hull.get(), water.get(), {0, 0}, 0, &state));
    check(ds_axes_mass_to_host(&axes, &info.mass));
    check(ds_axes_vector_to_host(&axes, &info.size_m));
    check(ds_axes_state_to_host(&axes, &state));

    btBoxShape box(vector(info.size_m).absolute() / 2);
    btRigidBody body(btScalar(info.mass.mass_kg), nullptr, &box, vector(info.mass.inertia_kg_m2));
    const btVector3 axis = vector(state.world_from_body.axis);
    const btQuaternion rotation(axis.x(), axis.y(), axis.z(), btScalar(state.world_from_body.w));
    body.setCenterOfMassTransform(btTransform(rotation, vector(state.position_m)));
    body.setActivationState(DISABLE_DEACTIVATION);  // No wave would wake it.
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.setGravity({0, 0, btScalar(-settings.gravity_m_s2)});
    world.addRigidBody(&body);

    const int ticks = 3600;
    const double seconds = 1.0 / 60;
    double heave = 0, pitch = 0, roll = 0;
    for (int tick = 0; tick < ticks; tick++) {
        DsWrench wrench;
        state = state_of(body);
        check(ds_axes_state_from_host(&axes, &state));
        check(ds_water_set_time(water.get(), tick * seconds));
        check(ds_ship_wrench(ship.get(), water.get(), &state, seconds, 1, &wrench));
        check(ds_axes_wrench_to_host(&axes, &wrench));
        body.applyCentralForce(vector(wrench.force_n));
        body.applyTorque(vector(wrench.torque_n_m));

        const btVector3 up = body.getCenterOfMassTransform().getBasis().getRow(2);  // Along the body's axes.
        heave += std::pow(state.position_m.y, 2) / ticks;
        pitch += std::pow(std::asin(up.x()), 2) / ticks;
        roll += std::pow(std::atan2(up.y(), up.z()), 2) / ticks;
        world.stepSimulation(btScalar(seconds), 0);  // Exactly one step, with no clock of Bullet's own.
    }
    world.removeRigidBody(&body);
    std::printf("%.6f %.6f %.6f\n", std::sqrt(heave), std::sqrt(pitch), std::sqrt(roll));
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
