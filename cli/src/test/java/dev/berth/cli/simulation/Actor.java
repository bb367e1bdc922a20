package dev.berth.cli.simulation;

/** A simulated process, which can be paused and killed. */
public class Actor {
    protected final World world;
    private final String name;
    private long pausedUntil;
    private boolean dead;

    public Actor(World world, String name) {
        this.world = world;
        this.name = name;
    }

    public boolean isDead() {
        return dead;
    }

    public boolean isPaused() {
        return !dead && world.millis() < pausedUntil;
    }

    public void kill() {
        dead = true;
    }

    public void pause(long millis) {
        pausedUntil = world.millis() + millis;
    }

    /** One of its own timers. On waking, its timers and its messages come in no fixed order. */
    public void after(long delay, Runnable work) {
        world.after(
                delay,
                () -> {
                    if (isPaused()) {
                        after(pausedUntil - world.millis() + world.below(500), work);
                    } else if (!dead) {
                        work.run();
                    }
                });
    }

    @Override
    public String toString() {
        return name;
    }
}
