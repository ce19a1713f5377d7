package io.evenkeel.internal.load;

import java.io.IOException;

/** A load that cannot be told just now. The message is shown to operators as it stands. */
final class UnknownLoad extends IOException {
    private static final long serialVersionUID = 1L;

    UnknownLoad(String problem) {
        super(problem);
    }
}
