package io.evenkeel.cli.cluster;

import com.google.gson.JsonObject;
import io.evenkeel.client.KnownLeader;
import java.util.Optional;

/** A leader as {@code leader} and {@code watch} print it. With none, the same keys are null. */
final class LeaderJson {
    private LeaderJson() {}

    static JsonObject of(Optional<KnownLeader> leader) {
        JsonObject json = new JsonObject();
        json.addProperty("leader", leader.map(KnownLeader::id).orElse(null));
        json.addProperty("token", leader.map(KnownLeader::token).orElse(null));
        json.addProperty("address", leader.map(KnownLeader::address).orElse(null));
        json.addProperty("app_address", leader.flatMap(KnownLeader::appAddress).orElse(null));
        return json;
    }
}
