# SPDX-License-Identifier: Apache-2.0
"""The experiments of the ReSNN thesis."""

from neurocores_flow.cores.resnn.experiments import accuracy, response, storage, trace

EXPERIMENTS = (
    storage.paired_words,
    response.single_neurons,
    trace.membrane_trace,
    storage.storage,
    response.protocol_and_controls,
    accuracy.accuracy_against_bits,
)
