# Copy this to site.mk, at the root, and keep the lines that your cluster needs. git ignores that
# file. Use `?=`, so that a value on the command line holds throughout. See docs/cluster.md.

# Whom to charge, and where to queue. These reach both srun and sbatch.
ACCOUNT ?= my_project
PARTITION ?= gpu

# Loaded before make looks for compilers. `module avail` lists the names.
MODULES ?= gcc/12 cuda/12.9

# 70 is a V100, 80 an A100, 90 an H100.
CUDA_ARCH ?= 80

# Build on the login node, and run on a compute node.
LAUNCH ?= srun --gpus=1 --cpus-per-task=8 --time=30

# For `make submit`: the flags of every task, of those that need a GPU, and of the others.
# SBATCH_FLAGS ?= --qos=teaching
# SBATCH_GPU_FLAGS ?= --gres=gpu:1 --cpus-per-task=8
# SBATCH_CPU_FLAGS ?= --partition=cpu --mem=3G

# Where managed memory is not allowed on the GPUs.
# MANAGED ?= off
