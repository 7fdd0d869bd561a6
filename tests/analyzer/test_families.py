import pytest

from analyzer.clean.matcher import matcher_for
from analyzer.knowledge.builtin import load_builtin
from analyzer.model.fault import Role
from analyzer.model.settings import Settings
from analyzer.model.source import Source

MATCHER = matcher_for(Settings())
CATALOGUE = MATCHER.catalogue
TABLES = load_builtin().tables
MESSAGE = "AISW_CANN_ERRCODE_Custom_"


def sightings(line, source=Source.CONSOLE):
    return MATCHER.match_line(source, line).sightings


def codes(line, source=Source.CONSOLE):
    return [sighting.code for sighting in sightings(line, source)]


@pytest.mark.parametrize(
    ("code", "before", "now"),
    [
        ("AISW_CANN_Runtime_032", "Aicore kernel execute failed", "AI Core kernel execution failed"),
        ("AISW_CANN_Runtime_033", "Aicpu kernel execute failed", "AI CPU kernel execution failed"),
        ("AISW_CANN_Runtime_053", "fftsplus task execute failed", "FftsPlus task execution failed"),
        ("AISW_CANN_Runtime_063", "AICORE Kernel task happen error", "AI Core kernel task execution failed"),
        ("AISW_CANN_Runtime_039", "Memory async copy failed", "Asynchronous memory copy failed"),
        ("AISW_CANN_Runtime_008", "rtCtxSetCurrent execute failed", "rtCtxSetCurrent execution failed"),
        ("AISW_CANN_Return_507057", "failed, reason=[suspect remote error]", "failed, reason=suspect remote error"),
        ("AISW_PyTorch_Train_31", "failed, reason=[device mem error]", "failed, reason=device mem error"),
    ],
)
def test_the_runtime_is_read_in_its_old_and_its_new_words(code, before, now):
    for words in (before, now):
        assert codes(f"[ERROR] RUNTIME(7,python3): {words}, device_id=0", Source.PLOG) == [code]


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("SUSPECT MEM ERROR", 507055),
        ("HCCS LINK ERROR", 507056),
        ("UB LINK ERROR", 507056),
        ("SUSPECT REMOTE ERROR", 507057),
        ("HCCL OP RETRY FAILED", 507904),
    ],
)
def test_a_peers_fault_is_one_fault_by_name_or_number_and_drains_nothing(words, number):
    code = f"AISW_CANN_Return_{number}"
    assert codes(f"RuntimeError: {words}") == codes(f"NPU function error: copy, error code is {number}") == [code]
    assert not CATALOGUE.get(code).is_hardware


def test_every_listed_number_is_found_in_a_line_and_explained():
    lines = {
        code: f"[PID: 7] 2026-03-02-10:11:12.345.678 Some_Title({code.removeprefix(MESSAGE)}): text"
        for kind in TABLES["cann-messages"]["messages"]
        for code in kind["codes"].split()
    }
    for table, call in (("return-codes", "NPU"), ("hccl-codes", "HCCL")):
        for code in TABLES[table]["codes"]:
            lines[code] = f"{call} function error: call, error code is {code.rpartition('_')[2]}"
    assert not [code for code, line in lines.items() if codes(line) != [code] or not CATALOGUE.find(code)]


def test_every_member_of_a_fixed_list_is_explained():
    listed = [code for table in ("mindie-codes", "media-errors", "aicore-errors") for code in TABLES[table]["codes"]]
    listed += TABLES["bmc-events"]["events"]
    listed += " ".join(TABLES["npu-events"]["events"].values()).split()
    for rows in TABLES["switch-alarms"]["alarms"].values():
        listed += " ".join(row[0] for row in rows.values()).split()
    assert not [code for code in listed if not CATALOGUE.find(code)]


@pytest.mark.parametrize(
    ("code", "role", "said"),
    [
        (f"{MESSAGE}W11001", Role.NOTICE, "warning"),
        (f"{MESSAGE}W99001", Role.NOTICE, "warning"),
        (f"{MESSAGE}EI0012", Role.SYMPTOM, "peer"),
        (f"{MESSAGE}EI0018", Role.SYMPTOM, "unified bus"),
        ("AISW_CANN_Return_107022", Role.WRAPPER, "aborted"),
        ("AISW_CANN_Return_500001", Role.WRAPPER, "internally"),
        ("AISW_CANN_Return_507034", Role.SYMPTOM, "AIV"),
        ("AISW_CANN_Return_207018", Role.FAILURE, "out of memory"),
        ("AISW_HCCL_Return_24", Role.FAILURE, "memory"),
        ("AISW_PyTorch_ERRCODE_Common_ERR02200", Role.WRAPPER, "distributed package: a call into HCCL"),
        ("AISW_PyTorch_ERRCODE_Common_ERR01002", Role.WRAPPER, "operators: a type"),
        ("AISW_TRACEBACK_KeyboardInterrupt", Role.NOTICE, "asked to stop"),
        ("AISW_TRACEBACK_AttributeError", Role.FAILURE, "versions"),
    ],
)
def test_a_number_has_its_own_meaning(code, role, said):
    fault = CATALOGUE.get(code)
    assert fault.role == role and said in fault.what.en


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("EZ1001: 2026-03-02-10:11:12.345.678 The dim of x must be 2, got 3.", "AISW_CANN_Operator_Input_Shape"),
        ("EZ1001: [PID: 7] The dtype of x and weight must be equal.", "AISW_CANN_TBE_ALL_003"),
        ("EZ9999: [PID: 7] This op does not support the current soc.", "AISW_CANN_Operator_Absent_Chip"),
        ("EZ1001: [PID: 7] groupList must be given.", f"{MESSAGE}EZ1001"),
        ("RuntimeError: ({'errCode': 'E60024'}, 'In op[Conv2D], the stride is 0')", f"{MESSAGE}E60024"),
        ("EI0005: The arguments differ: dtype", f"{MESSAGE}EI0005"),
        ("NPU function error: aclrtFree(p), error code is 500001", "AISW_CANN_Return_500001"),
        ("NPU function error: AclSetCompileopt(mode), error code is 500001", "AISW_CANN_Compiler_Start"),
        ("HCCL function error: HcclAllReduce(x), error code is 4", "AISW_HCCL_Return_4"),
    ],
)
def test_a_number_that_says_nothing_is_read_by_its_text_or_its_call(line, code):
    assert codes(line) == [code]


def test_only_an_ecc_error_in_words_accuses_the_core():
    def is_hardware(line):
        return CATALOGUE.get(*codes(line)).is_hardware

    assert is_hardware("errcode:(0x100, 0, 0) errorStr: A multi-bit ECC error occurs when VEC reads UB.")
    assert not is_hardware("errcode:(0x100, 0, 0) errorStr: Decompression exception: length check or parity check")
    assert not is_hardware("core id is 3, error code = 0x100, dump info: pc start: 0x12c0")


@pytest.mark.parametrize(("state", "clears"), [("Asserted", False), ("Deasserted", True)])
def test_only_deasserted_clears_a_bmc_alarm(state, clears):
    (sighting,) = sightings(f"2026-03-02 10:11:12 Non-recoverable 0x01000017 {state} DIMM120", "bmc")
    assert (sighting.code, sighting.clears) == ("0x01000017", clears)


@pytest.mark.parametrize(
    ("path", "library"),
    [
        ("/opt/conda/envs/vllm/lib/python3.10/site-packages/transformers/trainer.py", "Hugging Face"),
        ("/vllm-workspace/vllm-ascend/vllm_ascend/worker/worker.py", "vllm-ascend raised"),
        ("/work/verl/verl/workers/megatron/actor.py", "verl raised"),
        ("/usr/lib/python3/dist-packages/torch/nn/modules/linear.py", "PyTorch refused"),
        ("/opt/conda/envs/vllm/lib/python3.10/json/decoder.py", None),
        ("/home/ray/job/datasets/load.py", None),
        ("", None),
    ],
)
def test_a_frame_belongs_to_the_library_that_holds_its_file(path, library):
    advice = CATALOGUE.library_advice(path)
    assert library in advice.en if library else advice is None
