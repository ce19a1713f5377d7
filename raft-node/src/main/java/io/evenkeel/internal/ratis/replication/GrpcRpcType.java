package io.evenkeel.internal.ratis.replication;

import org.apache.ratis.conf.Parameters;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;

/** Ratis finds a transport by a class name. This is that class; the transport itself comes in the parameters. */
public final class GrpcRpcType implements RpcType {
    private static final String KEY = "evenkeel.transport";

    public static Parameters parametersFor(Transport transport) {
        Parameters parameters = new Parameters();
        parameters.put(KEY, transport, Transport.class);
        return parameters;
    }

    @Override
    public String name() {
        return GrpcRpcType.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
        return parameters.getNonNull(KEY, Transport.class);
    }
}
