from gas.state.actor_transfer import checked_actor as check_traveller  # noqa: F401
