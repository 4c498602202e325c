package io.pocketbus.proof.model;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** One call on a {@link Bus}, kept so that it can be made on both, made again and printed. */
record Operation(Method method, List<Object> arguments) {
    static final String DONE = "done";

    /** Returns a bus that does nothing but hand over the calls that are made on it. */
    static Bus recorder(Consumer<Operation> recorded) {
        return (Bus) Proxy.newProxyInstance(
                Bus.class.getClassLoader(), new Class<?>[] {Bus.class}, (proxy, method, arguments) -> {
                    recorded.accept(new Operation(method, arguments == null ? List.of() : Arrays.asList(arguments)));
                    return method.getReturnType() == long.class ? (Object) 0L : null;
                });
    }

    /** Returns the call's result, or the class of its exception. */
    Object applyTo(Bus bus) {
        try {
            return Objects.requireNonNullElse(method.invoke(bus, arguments.toArray()), DONE);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Refusal refusal) {
                return refusal.type;
            } else if (e.getCause() instanceof Unspecified race) {
                throw race;
            } else if (bus instanceof RealBus || e.getCause() instanceof NoSuchElementException) {
                return e.getCause().getClass();
            }
            throw new IllegalStateException("The model is broken", e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Returns the method's name, with the settlement and whether a transaction is used. */
    String kind() {
        String name = method.getName();
        boolean transactional = Set.of("send", "schedule", "cancelScheduled", "settle", "setState")
                        .contains(name)
                && !arguments.get(arguments.size() - 1).equals(Bus.NONE);
        return name
                + (name.equals("settle") ? " " + arguments.get(2) : "")
                + (transactional ? " in a transaction" : "");
    }

    @Override
    public String toString() {
        return method.getName() + arguments;
    }
}
