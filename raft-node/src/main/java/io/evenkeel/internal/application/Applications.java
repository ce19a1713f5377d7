package io.evenkeel.internal.application;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Several applications as one: any may veto, and a turn's work has stopped when all of theirs has. */
public final class Applications implements Application {
    private final List<Application> parts = new CopyOnWriteArrayList<>();

    public void add(Application part) {
        parts.add(part);
    }

    @Override
    public Work begin(LeaseHandle handle) {
        return all(parts.stream().map(part -> part.begin(handle)).toList());
    }

    @Override
    public String veto() {
        return parts.stream()
                .map(Application::veto)
                .filter(why -> !why.isEmpty())
                .findFirst()
                .orElse("");
    }

    @Override
    public void close() {
        parts.forEach(Application::close);
    }

    static Work all(List<Work> works) {
        return new Work() {
            @Override
            public CompletableFuture<?> drain() {
                return each(Work::drain);
            }

            @Override
            public CompletableFuture<?> revoke() {
                return each(Work::revoke);
            }

            private CompletableFuture<?> each(Function<Work, CompletableFuture<?>> call) {
                return CompletableFuture.allOf(works.stream().map(call).toArray(CompletableFuture<?>[]::new));
            }
        };
    }
}
