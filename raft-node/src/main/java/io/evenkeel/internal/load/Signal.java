package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;

/** A source that gives a figure from 0 to 100, or says in its own name what went wrong. */
record Signal(String name, LoadSource source) implements LoadSource {
    @Override
    public double load() throws UnknownLoad {
        double load;
        try {
            load = source.load();
        } catch (UnknownLoad e) {
            throw e;
        } catch (Throwable e) {
            // Errors too: an application's failed assertion or a missing native library must cost one sample only.
            throw new UnknownLoad(name + " threw " + e);
        }
        if (!(load >= 0 && load <= 100)) {
            throw new UnknownLoad(name + " gave " + load + "; a load is 0 to 100");
        }
        return load;
    }
}
