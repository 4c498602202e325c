package io.pocketbus.spring.guard;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.policy.BeforeRetryPolicyProvider;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;

/** Puts the guard in the way of each request of the SDK's administration client. Other Azure clients pass. */
public final class AdministrationGuard implements BeforeRetryPolicyProvider {
    /** Creates the provider, as azure-core's service loader does. */
    public AdministrationGuard() {}

    @Override
    public HttpPipelinePolicy create() {
        return new HttpPipelineSyncPolicy() {
            @Override
            protected void beforeSendingRequest(HttpPipelineCallContext call) {
                HttpRequest request = call.getHttpRequest();
                String agent = request.getHeaders().getValue(HttpHeaderName.USER_AGENT);
                if (agent != null && agent.contains("azsdk-java-azure-messaging-servicebus")) {
                    Guard.check(
                            "A Service Bus administration client",
                            request.getUrl().getHost());
                }
            }
        };
    }
}
