# Weights, data and settings that the training frameworks refuse.
version: 1
component: AI Framework
faults:
- module: Weights
  source: console
  role: failure
  action: change-job
  kinds:
    AISW_Model_Weights_Name:
      match: "KeyError: ' ... .weight' | KeyError: ' ... _scale' | KeyError: ' ... _offset' | KeyError: ' ... .bias' | weights were not initialized from checkpoint | There is no module or parameter named"
      example: "ValueError: There is no module or parameter named 'visual' in DemoForCausalLM"
      seen: vLLM, models/utils.py
      en:
      - "A weight's name is not the one that the loader expects."
      - "For a name that ends in _scale or _offset, the weights are quantised: pass the matching `--quantization`, and use a release that supports that scheme for this model. Otherwise check that config.json's architecture is these weights', and merge LoRA adapters first."
      zh:
      - "权重名称与加载器的预期不符。"
      - "若名称以 _scale 或 _offset 结尾，说明是量化权重：请传入对应的 `--quantization`，并使用支持该模型此量化方案的版本。否则请确认 config.json 的 architectures 与权重一致，LoRA 权重需先合并。"
    AISW_Model_Weights_Quantised:
      match: "AttributeError: 'Ascend ... Method' object has no attribute | AttributeError: 'Ascend ... Config' object has no attribute | quantization is currently not supported in | Unknown quantization method | does not match the quantization method specified | linear type not matched"
      example: "ValueError: fp8 quantization is currently not supported in npu."
      seen: vllm-ascend, fp8-on-npu-lessons.md
      en:
      - "This quantisation is not one that the installed release can load."
      - "Use weights quantised for Ascend with msModelSlim (W8A8 or W4A8) and `--quantization ascend`, or the BF16 weights; check quantization_config in config.json, and that the release is new enough for the scheme."
      zh:
      - "已安装的版本无法加载该量化格式。"
      - "改用 msModelSlim 量化的昇腾权重（W8A8 或 W4A8）并加 `--quantization ascend`，或使用 BF16 权重；同时检查 config.json 的 quantization_config，并确认版本已支持该方案。"
    AISW_Model_Weights_Size:
      match: "size mismatch for ... copying a param | exceeds dimension size"
      example: "size mismatch for lm_head.weight: copying a param with shape torch.Size([32064, 4096]) from checkpoint, the shape in current model is torch.Size([32000, 4096])."
      seen: PyTorch 2.13, module.py
      en:
      - "A weight's shape is not the model's."
      - "Load the checkpoint with the configuration and the parallel sizes that it was saved with, or convert it; a shape of [0] is a ZeRO-3 shard that was saved without gathering."
      zh:
      - "权重的 shape 与模型不符。"
      - "用保存时的模型配置和并行度加载，或先转换权重；shape 为 [0] 说明是未聚合就保存的 ZeRO-3 分片。"
    AISW_PyTorch_Model_State:
      role: cause
      match: "Error(s) in loading state_dict"
      example: "RuntimeError: Error(s) in loading state_dict for DemoModel:"
      seen: PyTorch 2.13, module.py
      en:
      - "The checkpoint does not fit the model."
      - "Read the missing keys, unexpected keys and size mismatches under it, and build the model with the configuration and parallel sizes that the checkpoint was saved with."
      zh:
      - "checkpoint 与模型不符。"
      - "查看其下列出的缺失键、多余键和 size mismatch，并按保存 checkpoint 时的配置和并行度构建模型。"
    AISW_PyTorch_Model_02:
      role: cause
      match: "loaded state dict has a different number of parameter groups"
      example: "ValueError: loaded state dict has a different number of parameter groups"
      seen: PyTorch 2.13, libtorch_cpu.so
      en:
      - "The checkpoint's optimiser has other parameter groups."
      - "Train the same parameters as when it was saved, or load the weights without the optimiser's state (--no-load-optim)."
      zh:
      - "checkpoint 中优化器的参数组与当前不同。"
      - "保持可训练参数与保存时一致，或只加载权重、不加载优化器状态（--no-load-optim）。"
    AISW_Model_Checkpoint_Arguments:
      match: "value from checkpoint ( ... is not equal to the input argument value"
      example: "AssertionError: tensor_model_parallel_size value from checkpoint (4) is not equal to the input argument value (8)."
      seen: Megatron-LM, checkpointing.py
      en:
      - "The job's arguments are not those that the checkpoint was saved with."
      - "Set the argument that the message names to the checkpoint's value, or convert the checkpoint to the new parallel sizes."
      zh:
      - "任务参数与保存 checkpoint 时不一致。"
      - "把报错所指的参数改成 checkpoint 中的值，或把权重转换到新的并行度。"
    AISW_Model_Files_Path:
      action: fix-environment
      match: "Repo id must be in the form | does not appear to have a file named | is not a local folder and is not a valid model | Can't load tokenizer for | Cannot find any model weights | Invalid repository ID or local directory | Error no file named ... found in directory"
      example: "OSError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/demo-7b'. Use `repo_type` argument if needed."
      seen: huggingface_hub, _validators.py
      en:
      - "The model's folder is missing or incomplete. A path that does not exist is taken for a name on the hub."
      - "On NODE, inside the container, run `ls -lL` on the path: it must hold config.json, the tokenizer and the weights."
      zh:
      - "模型目录不存在或不完整。不存在的路径会被当成模型仓库名。"
      - "在 NODE 的容器内对该路径执行 `ls -lL`：其中须有 config.json、tokenizer 和权重文件。"
    AISW_Model_Files_Offline:
      action: fix-environment
      match: "We couldn't connect to 'http | thrown while requesting ... https://huggingface.co | LocalEntryNotFoundError: | OfflineModeIsEnabled: | Cannot access gated repo"
      example: "OSError: We couldn't connect to 'https://huggingface.co' to load the files, and couldn't find them in the cached files."
      seen: vllm-ascend, installation.md
      en:
      - "The model's hub cannot be reached."
      - "Download the model first and give its local path, or set HF_ENDPOINT to a hub that the node reaches (VLLM_USE_MODELSCOPE=true in vLLM); a gated model needs a token."
      zh:
      - "无法访问模型仓库。"
      - "先下载模型再使用本地路径，或把 HF_ENDPOINT 设为节点可达的仓库（vLLM 可设 VLLM_USE_MODELSCOPE=true）；受限模型还需要 token。"
    AISW_Model_Files_Pickle:
      match: "Weights only load failed | UnpicklingError: invalid load key"
      example: "_pickle.UnpicklingError: Weights only load failed. This file can still be loaded, to do so you have two options"
      seen: torch_npu, serialization.py
      en:
      - "torch.load refuses the checkpoint."
      - "Since torch 2.6 only plain weights load by default: for a file that you trust, pass weights_only=False or set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1. `invalid load key` means that the file is no checkpoint, often a Git LFS pointer."
      zh:
      - "torch.load 拒绝加载该 checkpoint。"
      - "torch 2.6 起默认只加载纯权重：文件可信时可传 weights_only=False 或设置 TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1。`invalid load key` 说明文件不是 checkpoint，常是 Git LFS 指针。"
    AISW_Model_Files_Owner:
      action: fix-environment
      match: "Check path: ... failed | should not be writable by others | Check_path: ... failed | file owner is not the current user"
      example: "PermissionError: The file should not be writable by others who are neither the owner nor in the group. Current permission: 0o777. Required permission: 0o750."
      seen: MindIE-LLM, file.py
      en:
      - "A file's owner or mode is refused."
      - "Make the job's user the owner of the model's folder and the configuration, and take away others' rights: `chown -R`, `chmod 750` for folders, `chmod 640` for files."
      zh:
      - "文件的属主或权限不符合要求。"
      - "把模型目录和配置文件的属主改为任务用户，并去掉其他用户的权限：`chown -R`，目录 `chmod 750`，文件 `chmod 640`。"
    AISW_Model_Remote_Code:
      role: cause
      match: "Error: ... trust_remote_code=True | Please pass the argument `trust_remote_code=True`"
      example: "Please pass the argument `trust_remote_code=True` to allow custom code to be run."
      seen: transformers, dynamic_module_utils.py
      en:
      - "The model or data set brings code that was not allowed to run."
      - "Read that code, then pass `--trust-remote-code` or trust_remote_code=True."
      zh:
      - "模型或数据集自带的代码未被允许执行。"
      - "审阅该代码后，传入 `--trust-remote-code` 或 trust_remote_code=True。"
    AISW_VLLM_Model_Unknown:
      role: cause
      action: fix-environment
      match: "Model architectures ... are not supported | Transformers does not recognize this architecture | ValueError: Unrecognized configuration class | ValueError: Unrecognized model in ... model_type"
      example: "ValueError: Model architectures ['DemoForCausalLM'] are not supported for now. Supported architectures: ['LlamaForCausalLM']"
      seen: vLLM, registry.py
      en:
      - "This release does not know the model."
      - "Upgrade transformers and the framework to releases that list this model (vllm and vllm-ascend together), and check `architectures` and `model_type` in config.json."
      zh:
      - "当前版本不支持该模型。"
      - "把 transformers 和框架升级到支持该模型的版本（vllm 与 vllm-ascend 须一起升级），并检查 config.json 的 `architectures` 和 `model_type`。"
    AISW_Model_Type_Unclear:
      role: cause
      match: "Multiple possible types found: | Please specify `model_type` manually | Please specify `template_type` manually"
      example: "ValueError: Failed to automatically match `model_type` for `/models/demo`. Multiple possible types found: ['a', 'b']. Please specify `model_type` manually."
      seen: ms-swift, model_meta.py
      en:
      - "The framework cannot tell which model this folder holds."
      - "Pass --model_type, and --template, with one of the names in the message."
      zh: ["框架无法判断该目录是哪种模型。", "用报错列出的名称之一指定 --model_type，并指定 --template。"]
    AISW_Model_LoRA_Targets:
      role: cause
      match: "Target modules ... not found in the base model"
      example: "ValueError: Target modules {'c_attn'} not found in the base model. Please check the target modules and try again."
      seen: ms-swift, lora_layers.py
      en:
      - "The layers chosen for LoRA are not in this model."
      - "Print the model for its layers' names, or choose all linear layers."
      zh: ["LoRA 指定的层在该模型中不存在。", "打印模型查看实际的层名，或选择全部线性层。"]

- module: Settings
  source: console
  action: change-job
  kinds:
    AISW_Model_Setting_World:
      match: "world size ( ... is not divisible by | world_size ( ... is not divisible by | is larger than the number of available | should be equal to device_num"
      example: "AssertionError: world size (12) is not divisible by total_model_size (total_model_size=8)"
      seen: Megatron-LM, arguments.py
      en:
      - "The parallel sizes do not fit the number of cards."
      - "Make the product of the tensor, pipeline and context sizes divide the number of ranks, and check how many cards ASCEND_RT_VISIBLE_DEVICES leaves on each node."
      zh:
      - "并行度与卡数不匹配。"
      - "使 TP、PP、CP 的乘积能整除总 rank 数，并确认 ASCEND_RT_VISIBLE_DEVICES 在每个节点留下了几张卡。"
    AISW_Model_Setting_Layers:
      match: "Error: ... num_layers ... divisible by | Error: ... num_attention_heads ( ... must be a multiple of | Error: ... num_query_groups ( ... must be a multiple | number of layers should be divisible by"
      example: "ValueError: num_attention_heads (28) must be a multiple of tensor_model_parallel_size (8)."
      seen: Megatron-LM, transformer_config.py
      en:
      - "The model's layers or heads do not divide by the parallel size."
      - "Choose a tensor-parallel size that divides the heads and the query groups, and a pipeline size that divides the layers, or list the layers of each stage."
      zh:
      - "模型的层数或头数不能被并行度整除。"
      - "TP 须能整除注意力头数和 query group 数，PP 须能整除层数，或显式指定各 stage 的层数。"
    AISW_Model_Setting_Batch:
      match: "global batch size ( ... is not divisible by | Check batch related parameters | must be divisible by minimal possible batch | only support equal chunk. Got size of DataProto | should be divisible by ppo_micro_batch_size | batch_size should be divisible by dp"
      example: "AssertionError: global batch size (100) is not divisible by micro batch size (2) times data parallel size (8)"
      seen: Megatron-LM, num_microbatches_calculator.py
      en:
      - "The batch sizes do not fit the data-parallel size."
      - "Make the global batch a multiple of the micro batch times the data-parallel size (times the accumulation steps in DeepSpeed, or write \"auto\")."
      zh:
      - "batch 大小与数据并行度不匹配。"
      - "使 global batch 为 micro batch 与 DP 乘积的整数倍（DeepSpeed 中还要乘梯度累积步数，或填 \"auto\"）。"
    AISW_Model_Setting_Length:
      match: "is greater than the derived max_model_len | max_num_batched_tokens ... is smaller than max_model_len | Error: ... is greater than the derived context_length"
      example: "ValueError: User-specified max_model_len (65536) is greater than the derived max_model_len (max_position_embeddings=32768 or model_max_length=None in model's config.json)."
      seen: vLLM, model.py
      en:
      - "The sequence length does not fit the model or the batch."
      - "Lower --max-model-len to the model's limit or set its rope scaling; without chunked prefill, --max-num-batched-tokens must be at least as large."
      zh:
      - "序列长度与模型或批处理设置不匹配。"
      - "把 --max-model-len 调到模型上限以内，或配置 rope scaling；未开启 chunked prefill 时，--max-num-batched-tokens 不能小于它。"
    AISW_Model_Setting_Argument:
      vague: true
      match: ": error: unrecognized arguments: | : error: the following arguments are required | are not used by the HfArgumentParser | : error: argument  | ValueError: remaining_argv:"
      example: "train.py: error: unrecognized arguments: --use-fused-rope"
      seen: CPython 3.11, a run of argparse
      en:
      - "The program does not accept its arguments."
      - "Compare the arguments in the message with the program's `--help`: they change between releases. Look too for a space after a line's closing backslash, and in MindSpeed for an adaptor that was not imported."
      zh:
      - "程序不接受这些命令行参数。"
      - "对照程序的 `--help` 检查报错所列参数：不同版本的参数会变。还要排查续行反斜杠后是否有空格，以及 MindSpeed 的 adaptor 是否已 import。"
    AISW_Model_Setting_Key:
      match: "Key ' ... ' is not in struct | ConfigCompositionException: Could not override"
      example: "omegaconf.errors.ConfigAttributeError: Key 'use_fused' is not in struct"
      seen: OmegaConf, dictconfig.py
      en:
      - "The script sets an option that this release's configuration lacks."
      - "Use the example script of the installed release, or put + before an option that is to be added."
      zh: ["脚本设置了当前版本配置中没有的选项。", "改用与已安装版本对应的示例脚本；确需新增的选项请在前面加 +。"]
    AISW_Model_Setting_Precision:
      match: "Your setup doesn't support bf16 | Attempting to unscale FP16 gradients | Type fp16 is not supported"
      example: "ValueError: Your setup doesn't support bf16/gpu. You need to assign use_cpu if you want to train the model on CPU."
      seen: transformers, training_args.py
      en:
      - "The chosen precision cannot be used here."
      - "Check that torch.npu.is_available() is true, since without it the trainer finds no card. A 310P or first 910 has no bf16; with fp16, keep the trained weights in float32."
      zh:
      - "此处无法使用所选精度。"
      - "确认 torch.npu.is_available() 为 True，否则 trainer 找不到卡。310P 和初代 910 不支持 bf16；使用 fp16 时，可训练权重须保持 float32。"
    AISW_Model_Setting_CUDA:
      match: "FlashAttention2 has been toggled on, but | Found no NVIDIA driver | Distributed package doesn't have NCCL | CUDA_HOME does not exist | No CUDA GPUs are available"
      example: "RuntimeError: Distributed package doesn't have NCCL built in"
      seen: torch_npu, distributed_c10d.py
      en:
      - "The job asks for something that only CUDA has."
      - "Use hccl for nccl, sdpa or eager for flash_attention_2, and npu for cuda; `from torch_npu.contrib import transfer_to_npu` at the top maps most of them. If a framework chose CUDA by itself, torch_npu is not working: import it by hand."
      zh:
      - "任务使用了仅 CUDA 才有的功能。"
      - "把 nccl 改为 hccl、flash_attention_2 改为 sdpa 或 eager、cuda 改为 npu；在开头加 `from torch_npu.contrib import transfer_to_npu` 可自动替换大部分。若是框架自动选了 CUDA，说明 torch_npu 未生效，请手动 import 验证。"
    AISW_Model_Setting_Connections:
      action: fix-environment
      match: "Error: ... setting the environment variable CUDA_DEVICE_MAX_CONNECTIONS"
      example: "AssertionError: Using tensor model parallelism or context parallelism require setting the environment variable CUDA_DEVICE_MAX_CONNECTIONS to 1"
      seen: Megatron-LM, arguments.py
      en:
      - "Megatron asks for CUDA_DEVICE_MAX_CONNECTIONS, on Ascend too."
      - "Add `export CUDA_DEVICE_MAX_CONNECTIONS=1` to the script on every node."
      zh:
      - "Megatron 要求设置 CUDA_DEVICE_MAX_CONNECTIONS，在昇腾上同样如此。"
      - "在各节点的脚本中加上 `export CUDA_DEVICE_MAX_CONNECTIONS=1`。"
    AISW_Model_Setting_Launcher:
      match: "Please launch distributed training with | DeepSpeed Zero-3 is not compatible with"
      example: "ValueError: Please launch distributed training with `llamafactory-cli` or `torchrun`."
      seen: LLaMA-Factory, parser.py
      en:
      - "The way of starting does not fit the kind of training."
      - "Start one process for each card with torchrun (FORCE_TORCHRUN=1 in LLaMA-Factory, NPROC_PER_NODE in ms-swift), and pass no device_map."
      zh:
      - "启动方式与训练方式不符。"
      - "用 torchrun 按每卡一个进程启动（LLaMA-Factory 设 FORCE_TORCHRUN=1，ms-swift 设 NPROC_PER_NODE），且不要传 device_map。"
    AISW_Model_Weight_Bucket:
      match: "is too large to fit in the bucket"
      example: "AssertionError: Weight model.embed_tokens.weight(torch.Size([152064, 8192]), torch.float32) is too large to fit in the bucket."
      seen: verl, faq.rst
      en:
      - "One weight is larger than the buffer that carries weights to the rollout engine."
      - "Raise update_weights_bucket_megabytes above that weight's size."
      zh:
      - "单个权重超过了向推理引擎同步权重所用的 bucket。"
      - "把 update_weights_bucket_megabytes 调到大于该权重的大小。"

- module: Data
  source: console
  action: change-job
  kinds:
    AISW_Model_Data_Undefined:
      match: "Undefined dataset ... dataset_info.json | Cannot open ... dataset_info.json due to"
      example: "ValueError: Undefined dataset my_sft in dataset_info.json."
      seen: LLaMA-Factory, parser.py
      en:
      - "The data set is not registered, or its register cannot be read."
      - "Add it to dataset_info.json, and point dataset_dir at that file's folder with an absolute path."
      zh:
      - "数据集未注册，或注册文件读不到。"
      - "在 dataset_info.json 中登记该数据集，并用绝对路径把 dataset_dir 指向该文件所在目录。"
    AISW_Model_Data_Empty:
      match: "Cannot find valid samples | Cannot find sufficient samples | Train dataloader is empty | Failed to retrieve the dataset. You can avoid | Error: no sample to consume"
      example: "RuntimeError: Cannot find valid samples, check `data/README.md` for the data format."
      seen: LLaMA-Factory, loader.py
      en:
      - "No samples are left to train on."
      - "Look above for the warnings that dropped them; check the columns and roles against the declared format, and that the length limit and the batch size leave at least one batch."
      zh:
      - "没有可用于训练的样本。"
      - "查看上方丢弃样本的告警；核对字段和角色是否符合声明的格式，并确认在长度上限和 batch 大小下至少能凑出一个 batch。"
    AISW_Model_Data_Too_Long:
      role: failure
      match: "sequence_length= ... is larger than max_length= | MaxLengthError: Current length of row"
      example: "NotImplementedError: sequence_length=1311 is larger than max_length=1024"
      seen: verl, torch_functional.py
      en:
      - "A sample is longer than the job allows."
      - "In verl, raise data.max_prompt_length or set data.filter_overlong_prompts=True; in ms-swift, raise --max_length or set --truncation_strategy."
      zh:
      - "样本长度超过了任务的上限。"
      - "verl：调大 data.max_prompt_length 或设置 data.filter_overlong_prompts=True；ms-swift：调大 --max_length 或设置 --truncation_strategy。"
    AISW_Model_Data_Images:
      role: failure
      match: "features and image tokens do not match | features and video tokens do not match | Error: Attempted to assign ... multimodal tokens to | The number of images does not match the number"
      example: "ValueError: Image features and image tokens do not match, tokens: 1020, features: 1296"
      seen: transformers, modeling_apertus1p5.py
      en:
      - "A sample's image tokens were cut off, or do not match its images."
      - "Raise the length limit (cutoff_len, max_length) or lower the images' pixels, and check that each sample has one tag for each image."
      zh:
      - "样本的图像 token 被截断，或与图片数量不符。"
      - "调大长度上限（cutoff_len、max_length）或降低图片像素，并确认每张图片对应一个占位标签。"

- module: Settings
  source: console
  action: change-job
  kinds:
    AISW_Model_Chat_Template:
      match: "Error: ... default chat template is no longer allowed | Error: Cannot use chat template functions because"
      example: "ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!"
      seen: transformers, tokenization_utils_base.py
      en:
      - "The tokenizer has no chat template."
      - "Use the instruct model's tokenizer files (chat_template.jinja too), or pass a template: --chat-template in vLLM and SGLang."
      zh:
      - "tokenizer 没有对话模板。"
      - "改用 instruct 模型的 tokenizer 文件（含 chat_template.jinja），或显式指定模板：vLLM 和 SGLang 用 --chat-template。"
    AISW_Model_Template_Unknown:
      match: "ValueError: Template ... does not exist"
      example: "ValueError: Template demo3 does not exist."
      seen: LLaMA-Factory, template.py
      en:
      - "This release has no template of that name."
      - "Set `template` to the one that the installed release lists for the model; a new model needs a newer LLaMA-Factory."
      zh:
      - "当前版本没有该名称的模板。"
      - "把 `template` 改为当前版本为该模型列出的模板；新模型须升级 LLaMA-Factory。"
    AISW_Model_Pad_Token:
      match: "Asking to pad but the tokenizer does not have a padding token | Error: Cannot handle batch sizes > 1 if no padding token"
      example: "ValueError: Cannot handle batch sizes > 1 if no padding token is defined."
      seen: transformers, modeling_layers.py
      en:
      - "The model has no padding token."
      - "Set tokenizer.pad_token and the model's config.pad_token_id, usually to the end-of-text token."
      zh:
      - "模型没有定义 padding token。"
      - "设置 tokenizer.pad_token 和模型的 config.pad_token_id，一般取结束符即可。"
    AISW_Model_No_Labels:
      match: "Error: The model did not return a loss | Error: No columns in the dataset match"
      example: "ValueError: The model did not return a loss from the inputs, only the following keys: logits. For reference, the inputs it received are input_ids,attention_mask."
      seen: transformers, trainer.py
      en:
      - "The batches lack the fields that the model needs."
      - "Make the data set or the collator give input_ids and labels; with a collator of your own, set remove_unused_columns=False."
      zh:
      - "batch 中缺少模型需要的字段。"
      - "让数据集或 collator 产出 input_ids 和 labels；使用自定义 collator 时请设置 remove_unused_columns=False。"
    AISW_Model_Bits_And_Bytes:
      match: "Error: Using `bitsandbytes` | No GPU found. A GPU is needed for quantization | No package metadata was found for bitsandbytes"
      example: "ImportError: Using `bitsandbytes` 4-bit quantization requires the latest version of bitsandbytes: `pip install -U bitsandbytes`"
      seen: transformers 4.51, quantizer_bnb_4bit.py
      en:
      - "The job asks for bitsandbytes' quantisation, and no build for Ascend is installed."
      - "Take quantization_bit (load_in_4bit, load_in_8bit) out and train a plain LoRA, or install the NPU build of bitsandbytes that the framework's guide names."
      zh:
      - "任务要求 bitsandbytes 量化，但没有安装其昇腾版本。"
      - "去掉 quantization_bit（load_in_4bit、load_in_8bit）改做普通 LoRA，或按框架文档安装 NPU 版 bitsandbytes。"
    AISW_Model_Offloaded_To_Disk:
      match: "We need an `offload_dir` to dispatch | Error: You are trying to offload the whole model to the disk"
      example: "ValueError: We need an `offload_dir` to dispatch this model according to this `device_map`, the following submodules need to be offloaded: model.layers.30."
      seen: accelerate, big_modeling.py
      en:
      - "device_map=\"auto\" found too little memory on the cards for the model."
      - "Check that torch.npu.device_count() shows the cards and `npu-smi info` shows them free, then give the job more of them."
      zh:
      - "device_map=\"auto\" 发现卡上放不下该模型。"
      - "确认 torch.npu.device_count() 能看到卡、`npu-smi info` 显示卡空闲，再给任务增加卡数。"
    AISW_Model_Output_Exists:
      match: "Error: Output directory ... already exists and is not empty"
      example: "ValueError: Output directory already exists and is not empty. Please set `overwrite_output_dir`."
      seen: LLaMA-Factory, parser.py
      en:
      - "The output folder holds an earlier run."
      - "Choose a new output_dir, or resume from its checkpoint; overwrite_output_dir discards that run."
      zh:
      - "输出目录中已有上一次训练的结果。"
      - "换一个 output_dir，或从其中的 checkpoint 续训；overwrite_output_dir 会覆盖原有结果。"
    AISW_Model_Checkpoint_Absent:
      match: "Error: Can't find a valid checkpoint at | Error: No valid checkpoint found in output directory | no valid checkpoint files found | is not existed, please check load_checkpoint | Error: Can't find 'adapter_config.json' at"
      example: "ValueError: Can't find a valid checkpoint at /out/checkpoint-400"
      seen: transformers, trainer.py
      en:
      - "The path holds no checkpoint of the kind that the job loads."
      - "Run `ls` on it on every node, and point at the checkpoint's own folder. One saved with weights only cannot be resumed, and one on a local disk is absent from the other nodes."
      zh:
      - "该路径下没有任务要加载的那类 checkpoint。"
      - "在每个节点上 `ls` 该路径，并指到 checkpoint 自己的目录。只保存了权重的无法续训；存在本地盘上的，其他节点读不到。"
    AISW_Model_Checkpoint_Skipped:
      role: notice
      any_level: true
      match: "could not find the metadata file"
      example: "WARNING: could not find the metadata file /ckpt/demo/latest_checkpointed_iteration.txt"
      seen: Megatron-LM, checkpointing.py
      en:
      - "Megatron found no checkpoint, and starts from random weights. That is right only for a new pretraining."
      - "To fine-tune or resume, point --load at the folder that holds latest_checkpointed_iteration.txt; Hugging Face weights must be converted first."
      zh:
      - "Megatron 没有找到 checkpoint，将从随机权重开始。只有从头预训练才应如此。"
      - "微调或续训时，把 --load 指向含 latest_checkpointed_iteration.txt 的目录；Hugging Face 权重须先转换。"
    AISW_Model_Checkpoint_Layout:
      match: "checkpoint being loaded used a DP world size | Global shape mismatch for loaded | Missing key in checkpoint state_dict"
      example: "RuntimeError: Missing key in checkpoint state_dict: model.layers.0.mlp.gate.weight."
      seen: PyTorch 2.14, default_planner.py
      en:
      - "The sharded checkpoint was saved by another model or another number of ranks."
      - "Resume with the model's settings, the padded vocabulary and the number of ranks that saved it, or convert it and load the weights without the optimiser."
      zh:
      - "分片 checkpoint 是由不同的模型或不同的 rank 数保存的。"
      - "用保存时的模型配置、补齐后的词表大小和 rank 数续训；或先转换，只加载权重、不加载优化器。"
    AISW_Model_Schedule_Changed:
      match: "OptimizerParamScheduler: class input value"
      example: "AssertionError: OptimizerParamScheduler: class input value 3e-05 and checkpointvalue 0.0001 for learning rate do not match"
      seen: Megatron-LM, optimizer_param_scheduler.py
      en:
      - "The learning-rate schedule is not the checkpoint's."
      - "Add --override-opt_param-scheduler to use the new schedule, or --use-checkpoint-opt_param-scheduler to keep the old; for a new training, --finetune."
      zh:
      - "学习率调度与 checkpoint 中的不一致。"
      - "用新的调度请加 --override-opt_param-scheduler，沿用旧的请加 --use-checkpoint-opt_param-scheduler；若是新的训练请加 --finetune。"
    AISW_Model_Fusion_Needs_Apex:
      match: "called with gradient_accumulation_fusion set to True"
      example: "RuntimeError: ColumnParallelLinear was called with gradient_accumulation_fusion set to True but the custom CUDA extension fused_weight_gradient_mlp_cuda module is not found."
      seen: Megatron-LM, layers.py
      en:
      - "Megatron wants a fused kernel that only CUDA has."
      - "Add --no-gradient-accumulation-fusion, and check that MindSpeed's adaptor is imported before Megatron."
      zh:
      - "Megatron 要使用只有 CUDA 才有的融合算子。"
      - "加上 --no-gradient-accumulation-fusion，并确认 MindSpeed 的 adaptor 先于 Megatron 导入。"
    AISW_Model_DeepSpeed_Differs:
      match: "Please correct the following DeepSpeed config values"
      example: "ValueError: Please correct the following DeepSpeed config values that mismatch TrainingArguments values:"
      seen: transformers, deepspeed.py
      en:
      - "DeepSpeed's JSON and the trainer's arguments disagree."
      - "In the JSON, write \"auto\" for each value that the next lines list."
      zh:
      - "DeepSpeed 的 JSON 与训练参数不一致。"
      - "把其后几行列出的配置项在 JSON 中改为 \"auto\"。"
    AISW_Model_DeepSpeed_No_Sync:
      action: fix-environment
      match: "no_sync context manager is incompatible with gradient partitioning"
      example: "AssertionError: no_sync context manager is incompatible with gradient partitioning logic of ZeRO stage 2"
      seen: DeepSpeed, engine.py
      en:
      - "This transformers accumulates gradients in a way that this DeepSpeed refuses."
      - "Upgrade transformers and accelerate, or install deepspeed 0.15.4."
      zh:
      - "当前 transformers 的梯度累积方式不被该版本 DeepSpeed 接受。"
      - "升级 transformers 和 accelerate，或安装 deepspeed 0.15.4。"
    AISW_Model_DeepSpeed_Optimiser:
      match: "You are using ZeRO-Offload with a client provided optimizer"
      example: "deepspeed.runtime.zero.utils.ZeRORuntimeException: You are using ZeRO-Offload with a client provided optimizer (<class 'torch.optim.adamw.AdamW'>) which in most cases will yield poor performance."
      seen: DeepSpeed, engine.py
      en:
      - "DeepSpeed will not offload an optimiser that is not its own."
      - "Name the optimiser in DeepSpeed's JSON, or set \"zero_force_ds_cpu_optimizer\": false there."
      zh:
      - "DeepSpeed 默认不卸载非自带的优化器。"
      - "在 DeepSpeed 的 JSON 中配置优化器，或在其中设置 \"zero_force_ds_cpu_optimizer\": false。"
    AISW_Model_Data_Not_Indexed:
      match: ".idx and .bin files cannot be found | _document not exists"
      example: "AssertionError: One or both of the .idx and .bin files cannot be found at the path prefix /data/corpus"
      seen: Megatron-LM, indexed_dataset.py
      en:
      - "The data path is not the prefix of a preprocessed data set."
      - "Run preprocess_data.py, and give --data-path the files' name without .bin or .idx, on every node: for pretraining it ends in _text_document, for MindSpeed's fine-tuning it is the bare output prefix."
      zh:
      - "数据路径不是预处理后数据集的前缀。"
      - "先运行 preprocess_data.py，再把 --data-path 设为不带 .bin、.idx 的文件名，且每个节点都要有：预训练以 _text_document 结尾，MindSpeed 微调则只写输出前缀。"
    AISW_Model_Data_Helpers:
      action: fix-environment
      match: "Failed to compile the C++ dataset helper"
      example: "ERROR:megatron.core.datasets.utils:Failed to compile the C++ dataset helper functions"
      seen: Megatron-LM, utils.py
      en:
      - "Megatron's data-set helper did not compile."
      - "Run `make -C megatron/core/datasets` once by hand in the job's environment, and install what it lacks: g++, pybind11 or python3-config."
      zh:
      - "Megatron 的数据集 helper 编译失败。"
      - "在任务环境中手动执行一次 `make -C megatron/core/datasets`，缺什么装什么：g++、pybind11 或 python3-config。"
    AISW_Model_Data_Used_Up:
      match: "Error: no samples left to consume"
      example: "AssertionError: no samples left to consume: 64000, 64000"
      seen: Megatron-LM, data_samplers.py
      en:
      - "The checkpoint has already consumed all the samples that the job asks for."
      - "Raise --train-iters to go on, or add --finetune to start counting again from these weights."
      zh:
      - "checkpoint 已消费完任务设定的全部样本。"
      - "继续训练请调大 --train-iters；以这份权重重新开始计数请加 --finetune。"
    AISW_Model_Data_Schema:
      role: failure
      match: "Error: Couldn't cast | All the data files must have the same columns | ArrowInvalid: JSON parse error"
      example: "TypeError: Couldn't cast array of type list<item: string> to string"
      seen: datasets, table.py
      en:
      - "The data's records do not all have the same fields and types."
      - "Make the field that the message shows the same type in every record and file, with an empty value in place of a missing one, and check that each line is valid JSON."
      zh:
      - "数据中各条记录的字段或类型不一致。"
      - "使报错所示字段在所有记录和文件中类型一致，缺失的用空值补上，并确认每一行都是合法的 JSON。"
    AISW_Model_Data_Newer:
      action: fix-environment
      match: "ValueError: Feature type ' ... not found"
      example: "ValueError: Feature type 'List' not found. Available feature types: ['Value', 'ClassLabel', 'Sequence']"
      seen: datasets, features.py
      en:
      - "The data or its cache was written by a newer release of datasets."
      - "Delete the data set's cache (~/.cache/huggingface/datasets) and write the files again with this release, or upgrade datasets."
      zh:
      - "数据或其缓存是由更新版本的 datasets 生成的。"
      - "删除数据集缓存（~/.cache/huggingface/datasets）并用当前版本重新生成，或升级 datasets。"
    AISW_Model_Data_Mapper_Died:
      role: failure
      action: find-cause
      match: "One of the subprocesses has abruptly died during map"
      example: "RuntimeError: One of the subprocesses has abruptly died during map operation.To debug the error, disable multiprocessing."
      seen: datasets, py_utils.py
      en:
      - "A process that prepares the data was killed, most often for lack of host memory."
      - "Lower preprocessing_num_workers (dataset_num_proc) and its batch size; with 1, any other error shows itself."
      zh:
      - "数据预处理子进程被杀，多为 host 内存不足。"
      - "调小 preprocessing_num_workers（dataset_num_proc）及其 batch 大小；设为 1 可暴露其他报错。"
    AISW_Model_Token_Budget:
      match: "max_token_len must be greater than the sequence length"
      example: "AssertionError: max_token_len must be greater than the sequence length. Got max_token_len=4096 and max_seq_len=6144"
      seen: verl, seqlen_balancing.py
      en:
      - "A sequence is longer than the dynamic batch's budget of tokens."
      - "Raise ppo_max_token_len_per_gpu and log_prob_max_token_len_per_gpu to at least max_prompt_length plus max_response_length."
      zh:
      - "单条序列超过了动态 batch 的 token 上限。"
      - "把 ppo_max_token_len_per_gpu 和 log_prob_max_token_len_per_gpu 调到不小于 max_prompt_length 与 max_response_length 之和。"
    AISW_Model_No_Reward:
      match: "Reward function is not implemented for"
      example: "NotImplementedError: Reward function is not implemented for data_source='my_math'"
      seen: verl, __init__.py
      en:
      - "verl has no reward function for this data source."
      - "Set custom_reward_function.path and .name, or give the data a data_source that verl knows."
      zh:
      - "verl 没有该 data_source 对应的奖励函数。"
      - "设置 custom_reward_function.path 和 .name，或把数据的 data_source 改为 verl 已支持的取值。"
